#pragma once

// Where no card compiles the whole tree, single guards depart from the card: they read 0, so that
// MUSA gets the branch for older cards.

#include "guards/trial.h"

namespace musaport::guards {

struct Departures {
  GuardSet guards;
  /// The code that each of these guards keeps from MUSA, and why that does not compile.
  llvm::DenseMap<const Guard *, std::pair<const Region *, Cause>> reasons;
};

/// Empty if none would leave less that does not compile.
Departures findDepartures(Program &program, const WeakSpots &spots, CompilerPass pass);

} // namespace musaport::guards
