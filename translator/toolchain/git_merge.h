#pragma once

#include "workspace/merge.h"

namespace musaport {

/// Merges with `git merge-file`, which needs no repository. Throws UserError if there is no Git.
MergeTool findGitMerge();

} // namespace musaport
