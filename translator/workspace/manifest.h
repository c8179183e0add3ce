#pragma once

#include "llvm/ADT/StringRef.h"

#include <filesystem>
#include <map>
#include <string>

namespace musaport {

/// What earlier runs wrote into an output folder, so that a later one can tell its own files from
/// those that someone has edited. docs/commands.md has the format.
class Manifest {
public:
  /// Empty if the folder has none. Throws UserError.
  static Manifest load(const std::filesystem::path &folder);
  void save(const std::filesystem::path &folder) const;

  /// Empty for a file that no run wrote.
  [[nodiscard]] llvm::StringRef digestOf(const std::filesystem::path &relative) const;
  void record(const std::filesystem::path &relative, std::string digest);

private:
  std::map<std::string, std::string> digests_;
};

std::string digestOfBytes(llvm::StringRef bytes);
std::string digestOfLink(const std::filesystem::path &target);
/// Of a regular file. Throws UserError.
std::string digestOfFile(const std::filesystem::path &path);

} // namespace musaport
