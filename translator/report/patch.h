#pragma once

#include "base/tree.h"

#include <string>

namespace musaport {

/// One entry's part of a patch that `git apply` takes in `root`. For a link, the texts are ignored.
std::string formatPatch(const Entry &entry, const std::filesystem::path &root,
                        llvm::StringRef original, llvm::StringRef ported);

std::string formatNewFile(const std::filesystem::path &relative, llvm::StringRef contents);

std::string formatRemoval(const Entry &entry, const std::filesystem::path &root,
                          llvm::StringRef contents);

} // namespace musaport
