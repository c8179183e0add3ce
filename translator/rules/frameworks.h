#pragma once

#include "llvm/ADT/StringRef.h"

namespace musaport {

/// For a path, with or without the marks around a header's name.
bool isInTorchCudaFolder(llvm::StringRef path);

} // namespace musaport
