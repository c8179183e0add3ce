#pragma once

#include "base/source_text.h"
#include "base/tree.h"
#include "scan/token.h"

#include <filesystem>
#include <vector>

namespace musaport {

struct Include {
  /// With forward slashes, in the bytes that name the file on disk.
  std::string path;
  bool isQuoted = false;

  [[nodiscard]] llvm::StringRef name() const {
    return llvm::StringRef(path).substr(path.rfind('/') + 1);
  }
};

/// Finds the user's files that includes name.
class IncludeResolver {
public:
  IncludeResolver(const Tree &tree, std::vector<std::filesystem::path> includeFolders);

  /// Reads a HeaderName token.
  [[nodiscard]] Include read(const Token &token, const SourceText &source) const;

  /// The file that a compiler would open, given the known include folders. Empty if none.
  [[nodiscard]] std::string resolve(const Include &include, const Entry &includer) const;

  /// The inputs that it can mean: the file it resolves to, or failing that, each one that some
  /// include folder of the user's build could make it reach.
  [[nodiscard]] std::vector<const Entry *> candidates(const Include &include,
                                                      const Entry &includer) const;
  /// Those of them that Tree::nearest() keeps.
  [[nodiscard]] std::vector<const Entry *> nearest(const Include &include,
                                                   const Entry &includer) const;

private:
  [[nodiscard]] std::vector<const Entry *> search(const Include &include, const Entry &includer,
                                                  bool keepsNearest) const;

  const Tree &tree_;
  std::vector<std::filesystem::path> includeFolders_;
};

} // namespace musaport
