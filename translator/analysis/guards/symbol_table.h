#pragma once

#include "analysis/guards/outline.h"
#include "rules/rule_set.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

#include <memory>

namespace musaport::guards {

/// What a name can mean in one file.
struct Symbol {
  /// The file's own come last, in order.
  PointerList<const Definition> definitions;
  /// Whether neither the file nor its includes define it, so that the definitions are from
  /// anywhere.
  bool isGuess = false;
  PointerList<const Region> users;
  /// How many definitions can be flawed or can go. Only if all can does a use of it matter.
  std::size_t failing = 0;
};

/// What a change of one guard can affect.
struct Affected {
  llvm::SetVector<const Conditional *> conditionals;
  llvm::SetVector<const Region *> regions;
};

/// Ties the outlines of a tree together by name, as far as includes tell.
class SymbolTable {
public:
  /// In the order of their indexes.
  SymbolTable(std::vector<std::unique_ptr<Outline>> outlines, const RuleSet &rules);

  [[nodiscard]] const RuleSet &rules() const { return rules_; }

  [[nodiscard]] llvm::ArrayRef<std::unique_ptr<Outline>> outlines() const { return outlines_; }
  /// Null if the tree defines no such name.
  const Symbol *find(std::uint64_t key, const Outline &file) { return link(key, file); }

  /// The conditionals whose choice depends on the guard, directly or through macros.
  [[nodiscard]] llvm::ArrayRef<const Conditional *> conditionalsOf(const Guard &guard) const {
    return conditionalsByGuard_.at(&guard);
  }
  /// The leaders of the guards that its choice depends on.
  [[nodiscard]] llvm::ArrayRef<const Guard *> guardsOf(const Conditional &conditional) const;
  /// The innermost branch around or equal to `branch` that some guard decides, or null.
  [[nodiscard]] const Branch *guardedBranch(const Branch &branch) const;
  void addAffected(const Guard &guard, Affected &affected) const;
  /// Makes each key follow its value, which stands in the same conditional.
  void setLeaders(const llvm::DenseMap<const Guard *, const Guard *> &leaders);

private:
  /// A condition or a macro's body that mentions a macro.
  struct Mention {
    const Conditional *conditional;
    const Definition *macro;
    const Outline *file;
  };

  /// The indexes of all that a file includes, directly or not. Sorted.
  llvm::ArrayRef<std::size_t> includedBy(const Outline &file);
  Symbol *link(std::uint64_t key, const Outline &file);
  llvm::ArrayRef<Mention> mentionsOf(const Definition &macro);
  llvm::ArrayRef<const Conditional *> findDependentConditionals(const Mention &start);
  void forgiveLibraries(Outline &outline) const;
  void linkUses();

  const RuleSet &rules_;
  std::vector<std::unique_ptr<Outline>> outlines_;
  llvm::DenseMap<std::size_t, const Outline *> byIndex_;
  llvm::DenseMap<std::uint64_t, std::vector<const Definition *>> definitions_;
  /// By key, until mentionsOf() sorts them by the definitions that they can mean.
  llvm::DenseMap<std::uint64_t, std::vector<Mention>> mentions_;
  llvm::DenseMap<const Definition *, std::vector<Mention>> mentionsByMacro_;
  /// By the direct includes, which many sources have in common.
  llvm::DenseMap<llvm::ArrayRef<std::size_t>, std::vector<std::size_t>> closures_;
  llvm::DenseMap<const Outline *, llvm::ArrayRef<std::size_t>> included_;
  llvm::DenseMap<std::pair<std::uint64_t, const Outline *>, std::unique_ptr<Symbol>> bySymbol_;
  llvm::DenseMap<const Definition *, PointerList<Symbol>> symbolsOf_;
  llvm::DenseMap<const Guard *, llvm::ArrayRef<const Conditional *>> conditionalsByGuard_;
  /// Those lists, by the conditional or the macro that holds the guard. Its guards share one.
  llvm::DenseMap<std::pair<const Conditional *, const Definition *>,
                 std::vector<const Conditional *>>
      dependents_;
  llvm::DenseMap<const Conditional *, std::vector<const Guard *>> guardsByConditional_;
};

} // namespace musaport::guards
