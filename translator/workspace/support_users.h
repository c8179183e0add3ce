#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <filesystem>
#include <set>
#include <string>

namespace musaport {

/// Shows `visit` the text of each file below `folder` that may use its support headers, whoever
/// wrote it. Those headers themselves, and what cannot be read, are left out.
void forEachSupportUser(const std::filesystem::path &folder,
                        llvm::function_ref<void(llvm::StringRef)> visit);

/// Those of the support headers, such as "warp.h", that some file below `folder` includes.
std::set<std::string> findIncludedSupport(const std::filesystem::path &folder,
                                          const std::set<std::string> &headers);

} // namespace musaport
