#pragma once

#include "analysis/tree_facts.h"
#include "pipeline/port.h"

namespace musaport {

/// Fills in `facts.asMusa`. It writes the port to a scratch folder, and has Clang parse that with
/// the CPU toolkit's headers, and so in the branches that MUSA gets. Throws UserError.
void parsePort(TreeFacts &facts, const PortOptions &options, const UnitOptions &flags,
               llvm::raw_ostream &progress);

} // namespace musaport
