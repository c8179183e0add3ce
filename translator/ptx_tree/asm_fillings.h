#pragma once

// Macros may supply some of an asm statement's text:
//
//     asm("ld.global" CACHE_HINT ".u32 %0, [%1];" : "=r"(x) : "l"(p));
//     #define OP(name, x) asm(#name ".b32 %0, %0;" : "+r"(x))
//
// This finds every text that the tree's definitions and calls can give such a statement. The list
// need not be complete, since the lowering asserts that the build's own text is on it.

#include "index/survey.h"
#include "preprocess/expander.h"

namespace musaport {

class FillingFinder : private MacroEnvironment {
public:
  explicit FillingFinder(const Survey &survey) : survey_(survey), macros_(survey.tree) {}

  /// Leaves out each statement that some definition or call gives no string. Adds the macros that
  /// expand to the others to `filledMacros`. Throws UserError.
  ptx::Fillings findIn(std::size_t file, llvm::StringSet<> &filledMacros);

private:
  /// One statement, and what has been found for it.
  struct Search {
    const ptx::AsmStatement &statement;
    std::size_t file;
    std::set<ptx::Filling> fillings;
    bool hasFailed = false;
  };
  /// Which of a name's definitions the current expansion takes.
  struct Choice {
    std::size_t taken = 0;
    std::size_t count = 0;
  };

  Definitions definitionsOf(const Use &use) override;
  void loadDefinitions(llvm::StringRef name);
  bool takeNextChoices();

  /// `name`, and the macros that call it, directly or not.
  llvm::StringSet<> withCallers(llvm::StringRef name);
  void expandCalls(const llvm::StringSet<> &names, Search &search);
  void expandEachWay(llvm::ArrayRef<Token> input, std::size_t file, Search &search);

  const Survey &survey_;
  /// The survey's table lacks macros that are empty or only a string. This one has all those of a
  /// file, and takes a file only once one of its macros is asked for.
  MacroTable macros_;
  llvm::DenseSet<std::size_t> loaded_;
  /// These two are filled at their first use, which few trees come to.
  llvm::DenseMap<NameSet::Hash, std::vector<std::size_t>> definers_;
  llvm::StringMap<std::vector<llvm::StringRef>> callers_;

  // The state of the current expansion.
  std::size_t file_ = 0;
  std::size_t offset_ = 0;
  llvm::StringMap<std::size_t> choiceOfName_;
  std::vector<Choice> choices_;
};

} // namespace musaport
