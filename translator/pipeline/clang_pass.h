#pragma once

#include "analysis/tree_facts.h"
#include "analysis/units.h"

#include "llvm/Support/raw_ostream.h"

namespace musaport {

/// Has Clang parse a draft of the port with the CPU toolkit's headers, and so in the branches that
/// MUSA gets, and whether or not CUDA is installed. The facts are moved to the original's places.
/// Throws UserError.
Semantics runClangPass(const TreeFacts &facts, const UnitOptions &options, unsigned jobs,
                       llvm::raw_ostream &progress);

} // namespace musaport
