#pragma once

#include "base/source_text.h"
#include "base/tree.h"
#include "lex/token.h"

#include <filesystem>
#include <vector>

#include <map>
#include <mutex>

namespace musaport {

struct Include {
  /// With forward slashes, in the bytes that name the file on disk.
  std::string path;
  bool isQuoted = false;

  [[nodiscard]] llvm::StringRef name() const {
    return llvm::StringRef(path).substr(path.rfind('/') + 1);
  }
};

/// The inputs that an include can mean, in the tree's order.
struct Candidates {
  llvm::ArrayRef<const Entry *> files;
  /// How many of them get a new extension.
  std::size_t renamed = 0;

  [[nodiscard]] bool areAllRenamed() const { return renamed > 0 && renamed == files.size(); }
};

/// Whether an include folder is NVIDIA's. Its headers are not the user's own, and must not change
/// the output.
bool isInstalledToolkit(const std::filesystem::path &folder, const Tree &tree);

/// Finds the user's files that includes name. Any thread may use it.
class IncludeResolver {
public:
  IncludeResolver(const Tree &tree, std::vector<std::filesystem::path> includeFolders);

  /// Reads a HeaderName token.
  [[nodiscard]] Include read(const Token &token, const SourceText &source) const;

  /// The file that a compiler would open, given the known include folders. Empty if none.
  [[nodiscard]] std::string resolve(const Include &include, const Entry &includer) const;

  /// The inputs that it can mean: the file it resolves to, or failing that, each one that some
  /// include folder of the user's build could make it reach.
  [[nodiscard]] Candidates candidates(const Include &include, const Entry &includer) const;
  /// All of them if they are few, or else up to 16 that share most folders with the includer.
  [[nodiscard]] std::vector<const Entry *> nearest(const Include &include,
                                                   const Entry &includer) const;

private:
  /// The files whose paths end in one way. A tree can have thousands of one name, so each list is
  /// made once, when it is first asked for.
  struct Suffix {
    std::vector<const Entry *> files;
    std::size_t renamed = 0;
    /// The same files by the folder before this suffix.
    std::map<llvm::StringRef, std::unique_ptr<Suffix>> longer;

    void add(const Entry &entry);
  };
  struct Suffixes {
    std::mutex mutex;
    llvm::StringMap<Suffix> byFileName;
  };

  [[nodiscard]] Candidates filesEndingIn(const std::filesystem::path &path) const;
  /// Whether the port carries this header of CUTLASS, in place of the one on the include path.
  [[nodiscard]] bool isCarried(const Include &include) const;

  const Tree &tree_;
  std::vector<std::filesystem::path> includeFolders_;
  std::unique_ptr<Suffixes> suffixes_ = std::make_unique<Suffixes>();
};

} // namespace musaport
