#pragma once

#include "base/card.h"
#include "base/tree.h"

namespace musaport {

/// The cards that the tree's build files compile for. Empty if they name none, or leave the list
/// open, as `-arch=native`, `-arch=$(ARCH)` and `compute_${N}` do.
std::vector<Card> findListedCards(const Tree &tree);

} // namespace musaport
