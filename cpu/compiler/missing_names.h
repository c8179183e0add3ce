#pragma once

#include "llvm/ADT/StringRef.h"

#include <filesystem>
#include <string>

namespace musaport::cpu {

/// A note for each name, header or library that Clang's messages call missing and the rules know:
/// whether it is CUDA's, or one that MUSA may have and the model lacks.
std::string explainMissingNames(llvm::StringRef messages);

/// Where CUDA's headers lie in the system's include folders, Clang would find them. This puts a
/// header that says why it must not in `folder`, for each of them.
void shadowCudaHeaders(const std::filesystem::path &folder);

} // namespace musaport::cpu
