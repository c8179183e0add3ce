#pragma once

// A kernel's status is the worst obstacle that it reaches. This folder finds that without a
// compiler, after each file has been planned and its errors and emulations are known.
//
// Each source that device code may meet is reduced to a CodeMap (code_map.h): its functions,
// macros, types and variables in the branches that the target gets, with the names that each uses
// and the obstacles that each holds. A CallGraph (call_graph.h) ties the uses to the definitions.
// Tokens do not show types, so a use leads to every definition that it could mean. The kernels'
// obstacles, and those that no kernel reaches, are then sorted into a work list (work_list.h).

#include "analysis/tree_facts.h"
#include "base/plan.h"
#include "report/kernel_table.h"

namespace musaport::kernels {

/// By entry index. A file that has none is left out.
using Obstacles = std::map<std::size_t, std::vector<Obstacle>>;

/// Reads sources again, so they must not have been rewritten. Throws UserError.
KernelTable assessKernels(const TreeFacts &facts, const Obstacles &obstacles, unsigned jobs);

} // namespace musaport::kernels
