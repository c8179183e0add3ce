#pragma once

#include "analysis/tree_facts.h"
#include "index/code_map.h"

namespace musaport::kernels {

/// Which branches of a file's conditionals the target's device pass reads.
Branches findLiveBranches(const FileView &file);

} // namespace musaport::kernels
