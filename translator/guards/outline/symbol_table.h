#pragma once

#include "guards/outline/outline.h"

#include "llvm/ADT/DenseMap.h"

namespace musaport::guards {

/// What a name can mean in one file.
struct Symbol {
  /// The file's own come last, in order.
  PointerList<const Definition> definitions;
  /// Whether neither the file nor its includes define it, so that the definitions are from
  /// anywhere.
  bool isGuess = false;
  PointerList<const Region> users;
};

/// Ties the outlines of a tree together by name, as far as includes tell.
class SymbolTable {
public:
  /// In the order of their indexes.
  SymbolTable(std::vector<std::unique_ptr<Outline>> outlines, const IncludeGraph &includes);

  [[nodiscard]] llvm::ArrayRef<std::unique_ptr<Outline>> outlines() const { return outlines_; }
  /// Null if the tree defines no such name.
  Symbol *find(std::uint64_t key, const Outline &file);
  /// The symbols that code uses, and that can mean the definition.
  [[nodiscard]] llvm::ArrayRef<const Symbol *> symbolsOf(const Definition &definition) const;

private:
  /// The indexes of all that a file includes, directly or not. Sorted.
  llvm::ArrayRef<std::size_t> includedBy(const Outline &file);

  std::vector<std::unique_ptr<Outline>> outlines_;
  const IncludeGraph &includes_;
  llvm::DenseMap<std::uint64_t, PointerList<const Definition>> definitions_;
  /// By the direct includes, which many sources have in common.
  llvm::DenseMap<llvm::ArrayRef<std::size_t>, std::vector<std::size_t>> closures_;
  llvm::DenseMap<const Outline *, llvm::ArrayRef<std::size_t>> included_;
  llvm::DenseMap<std::pair<std::uint64_t, const Outline *>, std::unique_ptr<Symbol>> bySymbol_;
  llvm::DenseMap<const Definition *, PointerList<const Symbol>> symbolsOf_;
};

} // namespace musaport::guards
