#pragma once

#include "base/tree.h"

namespace musaport {

/// Settles each link's ported name and target, once the files' names are settled.
void portLinks(Tree &tree);

} // namespace musaport
