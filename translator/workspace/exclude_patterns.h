#pragma once

#include "llvm/Support/GlobPattern.h"

#include <deque>
#include <filesystem>
#include <string>
#include <vector>

namespace musaport {

/// The globs of --exclude. A match on a folder covers all below it.
class ExcludePatterns {
public:
  /// Throws UserError, which names `setting`.
  ExcludePatterns(const std::vector<std::string> &globs, std::string setting);
  ExcludePatterns(const ExcludePatterns &) = delete;
  ExcludePatterns &operator=(const ExcludePatterns &) = delete;

  /// Takes a path below the root. A glob without a slash matches a name at any depth.
  [[nodiscard]] bool match(const std::filesystem::path &relative) const;
  /// Takes a path that starts as the user typed it, so that a shell's completions work as globs.
  [[nodiscard]] bool matchAsTyped(const std::filesystem::path &shown) const;

private:
  void add(std::string glob);

  std::string setting_;
  std::deque<std::string> texts_;
  std::vector<llvm::GlobPattern> names_;
  std::vector<llvm::GlobPattern> paths_;
  std::vector<llvm::GlobPattern> typedPaths_;
};

} // namespace musaport
