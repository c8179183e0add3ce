#pragma once

#include "analysis/guards/outline.h"
#include "analysis/token_paste.h"

namespace musaport::guards {

/// Outlines the files that guards can affect, and of the others the definitions that guarded code
/// depends on. They come in the order of their entries. Throws UserError.
std::vector<std::unique_ptr<Outline>>
outlineTree(const Survey &survey, const std::map<std::size_t, PasteFacts> &pastes, unsigned jobs);

} // namespace musaport::guards
