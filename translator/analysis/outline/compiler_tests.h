#pragma once

// Some conditionals ask for the compiler and not for the card. The outline of their own file
// settles those.

#include "analysis/outline/outline.h"

namespace musaport::guards {

/// `__MUSACC__`, `USE_MUSA` and the like.
bool isMusaMacro(llvm::StringRef word);

/// Sets `knowsMusa`, `musaTwin`, `keepsCudaMacros` and `excludesClang`.
void markCompilerTests(Outline &outline);

} // namespace musaport::guards
