#pragma once

#include "analysis/tree_facts.h"
#include "base/plan.h"
#include "index/code_map.h"

namespace musaport::kernels {

/// An obstacle, with what it means for a kernel.
struct Cause : Obstacle {
  std::size_t file = 0;
  /// Ready for one that only repeats another.
  KernelStatus status = KernelStatus::Blocked;
  /// It counts only if the build defines some macro.
  bool isOptional = false;
  /// It stands in a macro's definition or a condition, where the compiler does not stop at it.
  bool isInPreprocessor = false;
  /// It stands in a branch for another vendor, or under `#if 0`.
  bool isDead = false;
  /// Whether some definition holds it. If not, it is in a directive or at file scope.
  bool isInDefinition = false;
};

/// The causes of one file, and the places at which code meets them.
struct FileCauses {
  struct Anchor {
    std::size_t offset;
    /// An index of `all`.
    unsigned cause;
    /// A #define may stand inside a function, and is no part of it.
    bool isInMacro;
    /// Clang has skipped it, and another build may not.
    bool isUnseen;
  };

  std::vector<Cause> all;
  /// Sorted by offset.
  std::vector<Anchor> anchors;
  /// The causes that stop whatever includes the file: a missing header, or an #error.
  std::vector<unsigned> fatal;
  /// Why a function that the target does not get is missing, by the index of its definition.
  llvm::DenseMap<std::size_t, unsigned> absences;

  [[nodiscard]] llvm::ArrayRef<Anchor> anchorsIn(Span span) const;
};

/// `map` is the file's, made with these branches.
FileCauses placeCauses(const FileView &file, const Branches &branches, const CodeMap &map,
                       llvm::ArrayRef<Obstacle> obstacles);

} // namespace musaport::kernels
