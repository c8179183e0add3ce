#pragma once

#include "guards/weak_spots.h"

#include "llvm/ADT/MapVector.h"

namespace musaport::guards {

/// Why a region is harmed.
struct Cause {
  /// Null if it uses a name whose definition the card lacks, which is then `through`.
  const Flaw *flaw = nullptr;
  /// The function or macro by which it meets the flaw, and the harmed region of that. Both are null
  /// for its own flaw.
  const Definition *through = nullptr;
  const Region *callee = nullptr;

  [[nodiscard]] std::string describe() const;
};

/// The code that has one kind of harm, or calls code that does.
struct Harmed {
  /// Each comes after its callee.
  llvm::MapVector<const Region *, Cause> regions;
  llvm::SetVector<const Definition *> definitions;
  /// How many of those are kernels, how many run without a call by name, and how many are other
  /// functions that nothing in the tree calls.
  unsigned kernels = 0;
  unsigned implicit = 0;
  unsigned others = 0;

  [[nodiscard]] unsigned entries() const { return kernels + implicit + others; }
};

/// What MUSA would get from a tree, were it ported as one card.
struct Trial {
  Trial(Program &program, const WeakSpots &spots, CompilerPass pass);

  BranchEvaluator device;
  /// How many of the regions that do not compile have their own flaw.
  unsigned errors = 0;
  Harmed blocked;
  std::vector<const Gap *> gaps;
  /// With every overload that a call may mean, and with any.
  Harmed surelyGivingUp;
  Harmed givingUp;
  /// How many of the gaps some kernel reaches.
  unsigned gapsInKernels = 0;
  /// With the intrinsics that MUSA is not known to have, since a fallback beats those too.
  Harmed emulated;
};

} // namespace musaport::guards
