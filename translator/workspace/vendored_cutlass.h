#pragma once

#include "base/tree.h"

namespace musaport {

/// Marks the entries of each copy of CUTLASS in the tree, and gives its main header a note.
void markVendoredCutlass(Tree &tree);

} // namespace musaport
