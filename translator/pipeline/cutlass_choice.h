#pragma once

// MUTLASS is Moore Threads' fork of CUTLASS. It is fast on MUSA, but lacks most of CUTLASS. So a
// port renames to MUTLASS where that has all that the tree uses. Otherwise CUTLASS itself is ported
// under its own names, which is right and slow.

#include "pipeline/port.h"

namespace musaport {

/// The first name or header of CUTLASS that the tree uses and MUTLASS lacks, or empty. `tree` must
/// have been discovered, and `rules` read, as for a port that takes MUTLASS. Throws UserError.
std::string findLackedByMutlass(Tree tree, const RuleSet &rules, const PortOptions &options);

} // namespace musaport
