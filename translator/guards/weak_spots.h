#pragma once

// The places of a tree that some cards would get, and that serve MUSA badly. Finding them does not
// depend on the card, so it is done once. A Trial (trial.h) says which of them one card gets.

#include "guards/outline/branch_evaluator.h"

#include "llvm/ADT/DenseSet.h"

namespace musaport::guards {

/// A branch that traps, does nothing or gives a constant, where other cards do the work.
struct Gap {
  const Branch *branch;
  /// The function or macro that it spoils. Null if kernels are missing from the branch instead.
  const Definition *owner;
  /// What follows "the branch" in a message.
  std::string what;
  unsigned missingKernels = 0;
};

struct WeakSpots {
  /// The conditionals whose choice depends on the card, the CUDA version or __NVCC__.
  llvm::SetVector<const Conditional *> guarded;
  /// The regions with a flaw other than a trap.
  std::vector<const Region *> flawed;
  /// Functions that an author wrote for older cards, and that would clash with MUSA's own.
  std::vector<const Region *> clashing;
  /// The definitions that some cards have and others lack.
  std::vector<const Definition *> optional;
  std::vector<Gap> gaps;

  /// The headers that are included only under guards, each with one such branch.
  llvm::DenseMap<const Outline *, const Branch *> includingGuards;

  /// The innermost branch around or equal to `branch` that a guard decides, or null. It may be one
  /// that includes the file.
  [[nodiscard]] const Branch *guardedBranch(const Branch &branch) const;
};

/// `level` is the pass for the card that the target is most like.
WeakSpots findWeakSpots(Program &program, CompilerPass level);

} // namespace musaport::guards
