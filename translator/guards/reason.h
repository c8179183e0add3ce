#pragma once

#include "base/tree.h"
#include "guards/trial.h"

namespace musaport::guards {

/// Why `chosen` was taken and not the target's own level, with the first place that shows it.
/// `isByList` says that the build lists the one and not the other.
std::string reasonAgainstLevel(const Tree &tree, Program &program, const WeakSpots &spots,
                               CompilerPass level, CompilerPass chosen, bool isByList);

} // namespace musaport::guards
