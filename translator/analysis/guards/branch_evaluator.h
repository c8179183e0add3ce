#pragma once

#include "analysis/guards/symbol_table.h"

#include <deque>
#include <optional>

namespace musaport::guards {

/// Macros that the tree does not define may come from the build, so some answers stay open.
enum class Truth : std::uint8_t { No, Maybe, Yes };

/// One pass of mcc.
struct CompilerPass {
  /// Both are 0 in the host pass.
  int musaArch = 0;
  int level = 0;
};

using GuardSet = llvm::DenseSet<const Guard *>;

/// Works out which branches one pass compiles, given the guards that are NVIDIA's only.
class BranchEvaluator {
public:
  BranchEvaluator(SymbolTable &symbols, CompilerPass pass, GuardSet nvidiaOnly)
      : symbols_(symbols), pass_(pass), nvidiaOnly_(std::move(nvidiaOnly)) {}

  /// Whether its conditional chooses it, if the conditional is reached.
  Truth isTaken(const Branch &branch);
  Truth isLive(const Branch &branch);
  /// The branch that the conditional chooses for certain, or null.
  const Branch *choice(const Conditional &conditional);

private:
  /// A word of an expansion, and the expression that it is written in.
  struct Word {
    llvm::StringRef text;
    const Expression *home;
  };
  /// Where a condition stands, and how far its expansion may still go.
  struct Place {
    const Branch &branch;
    std::vector<llvm::StringRef> active;
    std::size_t budget = 4096;
  };
  struct BuiltIn {
    bool isDefined = false;
    int value = 0;
  };
  struct MacroState {
    Truth isDefined;
    /// Null unless it can only have one body.
    const Definition *definition = nullptr;
  };

  Truth evaluate(const Branch &branch);
  void expand(llvm::ArrayRef<Word> words, Place &place, std::vector<llvm::StringRef> &out);
  /// `words` starts at the macro's name. Returns the number of words used.
  std::size_t expandMacro(const Definition &macro, llvm::ArrayRef<Word> words, Place &place,
                          std::vector<llvm::StringRef> &out);
  /// For the compiler's and the toolkit's macros. Empty for any other word.
  [[nodiscard]] std::optional<BuiltIn> builtIn(const Word &word) const;
  MacroState lookUp(llvm::StringRef name, const Branch &where);

  SymbolTable &symbols_;
  CompilerPass pass_;
  GuardSet nvidiaOnly_;
  llvm::DenseMap<const Branch *, Truth> taken_;
  std::deque<std::string> numbers_;
  int depth_ = 0;
};

} // namespace musaport::guards
