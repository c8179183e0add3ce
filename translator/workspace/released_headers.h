#pragma once

#include "llvm/ADT/StringRef.h"

namespace musaport {

/// Whether this is a support header just as a release wrote it. Nobody has edited it, and today's
/// headers serve what that release ported, so it may be replaced.
bool isReleasedSupportHeader(llvm::StringRef bytes);

} // namespace musaport
