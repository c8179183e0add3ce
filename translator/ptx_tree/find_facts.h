#pragma once

// One asm statement is lowered by itself (ptx/lower.h), but how can depend on the rest of the tree:
// a macro may fill in its text, another function may take its carry, and a named barrier needs a
// preparation in each kernel that reaches it. This folder finds such facts.

#include "index/survey.h"

namespace musaport {

/// Needs all other parts of the survey. Throws UserError.
PtxFacts findPtxFacts(const Survey &survey, unsigned jobs);

} // namespace musaport
