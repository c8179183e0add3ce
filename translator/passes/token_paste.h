#pragma once

#include "passes/paste_expander.h"
#include "passes/tree_facts.h"

#include "llvm/ADT/DenseSet.h"

namespace musaport {

/// For each written token that a macro pastes, the spellings that its uses need.
class PasteVotes {
public:
  PasteVotes(const MacroTable &macros, const RuleSet &rules) : macros_(macros), rules_(rules) {}

  /// Counts the macro calls of one file.
  void addCalls(const ScannedFile &file, std::size_t fileIndex);
  void merge(PasteVotes other);
  /// Counts the macros that no file calls, and gives the result by file.
  std::map<std::size_t, PasteFacts> settle() &&;

private:
  struct Ballot {
    bool isPasted = false;
    PastedToken token;
  };
  using Place = std::pair<std::size_t, std::size_t>;

  void addCalls(llvm::ArrayRef<Token> run, std::size_t file, PasteExpander &expander);
  void vote(const Word &word, Place site);
  [[nodiscard]] bool couldStartToolkitName(llvm::StringRef text) const;

  const MacroTable &macros_;
  const RuleSet &rules_;
  std::map<Place, Ballot> ballots_;
  std::map<std::size_t, PasteFacts> facts_;
  llvm::DenseSet<const Macro *> reached_;
};

} // namespace musaport
