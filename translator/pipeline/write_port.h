#pragma once

#include "analysis/tree_facts.h"
#include "pipeline/port.h"

namespace musaport {

/// Plans each entry and hands it to the output, on all threads. Results are taken in the tree's
/// order, so nothing depends on how many threads there are.
void writePort(const TreeFacts &facts, const PortOptions &options, Output &output,
               llvm::raw_ostream &results, Report &report);

} // namespace musaport
