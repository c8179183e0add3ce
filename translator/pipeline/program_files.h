#pragma once

#include "base/tree.h"

namespace musaport {

/// The files of one program that has no build file to name them.
struct ProgramFiles {
  /// What is compiled: the sources among the inputs that no file includes. Absolute.
  std::vector<std::string> sources;
  /// What the inputs include from elsewhere, which must be ported with them.
  std::vector<std::string> outsideHeaders;
};

/// Follows includes beside each file and into `includeFolders`, in every branch. Throws UserError.
ProgramFiles findProgramFiles(const Tree &inputs,
                              const std::vector<std::filesystem::path> &includeFolders);

} // namespace musaport
