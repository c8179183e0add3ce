#pragma once

#include "llvm/ADT/StringRef.h"

#include <filesystem>
#include <map>
#include <string>
#include <vector>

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
  /// The root of the inputs that it came from, as a path from the folder. Empty if unknown.
  [[nodiscard]] std::string originOf(const std::filesystem::path &relative) const;
  [[nodiscard]] bool hasOriginBesides(const std::string &origin) const;
  [[nodiscard]] std::vector<std::string> files() const;

  void record(const std::filesystem::path &relative, std::string digest, const std::string &origin);
  void forget(const std::filesystem::path &relative);

private:
  std::map<std::string, std::string> digests_;
  std::map<std::string, std::string> origins_;
};

std::string digestOfBytes(llvm::StringRef bytes);
std::string digestOfLink(const std::filesystem::path &target);
/// Of whatever is at `path`. Empty if nothing is.
std::string digestAt(const std::filesystem::path &path);
/// Of a regular file. Throws UserError.
std::string digestOfFile(const std::filesystem::path &path);

} // namespace musaport
