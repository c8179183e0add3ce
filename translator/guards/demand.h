#pragma once

// Which files need an outline: those that define what guarded code depends on.

#include "guards/outline.h"
#include "scan/scanner.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace musaport::guards {

/// Half a key. A clash costs one more outline.
using ShortKey = std::uint32_t;
using ShortKeys = llvm::DenseSet<ShortKey>;

/// The macros and functions that a file's outline would define.
class DefinedNames {
public:
  DefinedNames() = default;
  explicit DefinedNames(const ScannedFile &file);

  [[nodiscard]] llvm::ArrayRef<ShortKey> all() const { return keys_; }
  [[nodiscard]] llvm::ArrayRef<ShortKey> macros() const { return all().take_front(macroCount_); }

private:
  std::vector<ShortKey> keys_;
  std::size_t macroCount_ = 0;
};

/// Adds the names that a stretch calls.
void addUses(const Stretch &stretch, ShortKeys &keys);
/// Adds the names that the file's conditionals test.
void addTests(const Outline &file, ShortKeys &keys);

/// The names that are asked for, and those that their definitions use in turn.
class Demand {
public:
  /// The outline must outlive this.
  void offer(const Outline &outline);
  void ask(const ShortKeys &keys);
  [[nodiscard]] const ShortKeys &keys() const { return asked_; }

private:
  void ask(ShortKey key);
  void askForTestsAround(const Branch &branch);
  void followPending();

  ShortKeys asked_;
  /// Those that nothing has asked for yet.
  llvm::DenseMap<ShortKey, llvm::SmallVector<const Definition *, 1>> offered_;
  std::vector<const Definition *> pending_;
  llvm::DenseSet<const Chain *> followed_;
};

} // namespace musaport::guards
