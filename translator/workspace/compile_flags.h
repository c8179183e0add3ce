#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace musaport {

/// What a build tells the preprocessor.
struct CompileFlags {
  std::vector<std::filesystem::path> includeFolders;
  /// The names alone.
  std::vector<std::string> macros;

  void addIncludeFolder(const std::filesystem::path &folder);
  /// Takes NAME or NAME=VALUE.
  void addMacro(const std::string &definition);
  /// Adds the -I and -D of `root`/compile_flags.txt, if there is one. Throws UserError.
  void addFlagsFile(const std::filesystem::path &root);
};

} // namespace musaport
