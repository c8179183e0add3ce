#pragma once

// Some conditionals ask for the compiler and not for the card. The outline of their own file
// settles those.

#include "guards/outline/outline.h"

namespace musaport::guards {

/// Sets `knowsMusa`, `musaTwin`, `keepsCudaMacros` and `excludesClang`.
void markCompilerTests(Outline &outline);

} // namespace musaport::guards
