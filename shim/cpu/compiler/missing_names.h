#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace musaport::cpu {

/// A note for each name, header or library that Clang's messages call missing and the rules know:
/// whether it is CUDA's, or one that MUSA may have and the model lacks.
std::string explainMissingNames(llvm::StringRef messages);

} // namespace musaport::cpu
