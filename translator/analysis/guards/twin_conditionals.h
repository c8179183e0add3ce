#pragma once

#include "analysis/guards/outline.h"

namespace musaport::guards {

/// A file may have one conditional for CUDA's compiler and a separate one for MUSA's. Renaming the
/// first would give mcc both. This sets each such conditional's `musaTwin`, and keeps its CUDA
/// macros where the two are plainly alternatives: they define the same name, or one follows the
/// other.
void findTwinConditionals(Outline &outline);

} // namespace musaport::guards
