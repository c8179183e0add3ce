#pragma once

// These follow includes beside each file and into `includeFolders`, in every branch. They throw
// UserError.

#include "base/tree.h"

namespace musaport {

/// The files of one program that has no build file to name them.
struct ProgramFiles {
  /// What is compiled: the sources among the inputs that no file includes. Absolute.
  std::vector<std::string> sources;
  /// What those include. It must be ported with them, and need not be among the inputs.
  std::vector<std::string> headers;
};

/// Clang's preprocessor adds the files that macros name. `macros` are options such as -DX=1.
ProgramFiles findProgramFiles(const Tree &inputs,
                              const std::vector<std::filesystem::path> &includeFolders,
                              const std::vector<std::string> &macros);

/// The project's own files that the inputs' code includes and that are no inputs, as paths from the
/// current folder.
std::vector<std::string> findOutsideHeaders(const Tree &inputs,
                                            std::vector<std::filesystem::path> includeFolders,
                                            unsigned jobs);

} // namespace musaport
