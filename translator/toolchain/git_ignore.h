#pragma once

#include "workspace/privacy.h"

namespace musaport {

/// An IgnoreTest that asks Git, also where the folder is in no repository yet. A file counts even
/// if it is tracked, since a new repository would not take it. Where there are rules and Git cannot
/// be asked, all count.
llvm::StringSet<> findIgnoredByGit(const std::filesystem::path &folder,
                                   llvm::ArrayRef<std::string> names);

} // namespace musaport
