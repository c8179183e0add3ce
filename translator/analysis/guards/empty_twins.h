#pragma once

#include "analysis/guards/outline.h"

namespace musaport::guards {

/// Finds `#if ... void mma() { asm(...); } #else void mma() {} #endif`, and makes the empty
/// function a flaw, like a trap. It would otherwise pass for a portable fallback.
void markEmptyTwins(Outline &outline);

} // namespace musaport::guards
