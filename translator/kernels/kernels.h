#pragma once

// A kernel's status is the worst obstacle that it reaches. This folder finds that after each file
// has been planned, when its errors and emulations are known.
//
// It asks the index (index/index.h) what each kernel uses in the branches that the target gets,
// and ties the obstacles to the text that holds them (causes.h). statuses.h decides where Clang's
// edges are enough, and where the guesses of tokens must count too. The kernels' obstacles, and
// those that no kernel reaches, are then sorted into a work list (work_list.h).

#include "analysis/tree_facts.h"
#include "base/plan.h"
#include "report/kernel_table.h"

namespace musaport::kernels {

/// By entry index. A file that has none is left out.
using Obstacles = std::map<std::size_t, std::vector<Obstacle>>;

/// Reads sources again, so they must not have been rewritten. Throws UserError.
std::pair<KernelTable, std::vector<WorkItem>>
assessKernels(const TreeFacts &facts, const Obstacles &obstacles, unsigned jobs);

/// The places of those obstacles that some kernel reaches, by entry index. Throws UserError.
std::set<std::pair<std::size_t, Position>>
findReachedObstacles(const TreeFacts &facts, const Obstacles &obstacles, unsigned jobs);

} // namespace musaport::kernels
