#include "passes/include_resolver.h"

#include "base/read_file.h"

#include "llvm/ADT/STLExtras.h"

#include <sys/stat.h>

namespace fs = std::filesystem;

namespace musaport {
namespace {

/// "/a/b.h" for "../a/b.h": what the end of a matching path must be.
std::string pathSuffix(const fs::path &include) {
  std::string suffix;
  for (const fs::path &part : include.lexically_normal())
    if (part != "..")
      suffix += "/" + part.native();
  return suffix;
}

} // namespace

IncludeResolver::IncludeResolver(const Tree &tree, std::vector<fs::path> includeFolders)
    : tree_(tree), includeFolders_(std::move(includeFolders)) {
  // An installed toolkit's headers are not the user's own, and must not change the output.
  llvm::erase_if(includeFolders_, [&](const fs::path &folder) {
    return isFile(folder / "crt/host_config.h") || isFile(folder / "cuda/std/version") ||
           (!isWithin(folder, tree.root()) &&
            llvm::any_of(std::array{"cuda_runtime_api.h", "cublas_api.h", "nccl.h", "cudnn.h"},
                         [&](const char *header) { return isFile(folder / header); }));
  });
}

Include IncludeResolver::read(const Token &token, const SourceText &source) const {
  const auto toInclude = [&](std::string spelling) {
    std::ranges::replace(spelling, '\\', '/');
    return Include{spelling, token.text().starts_with("\"")};
  };
  if (!token.text().contains('$') && !token.text().contains('@'))
    return toInclude(token.text().drop_front().drop_back().str());
  // A GBK file can name a file whose name is in UTF-8, or one whose name is in GBK too.
  const Span inside{token.span().begin + 1, token.span().end - 1};
  Include verbatim = toInclude(source.bytes(inside).str());
  if (!tree_.withFileName(verbatim.name()).empty())
    return verbatim;
  return toInclude(source.utf8(inside));
}

std::string IncludeResolver::resolve(const Include &include, const Entry &includer) const {
  if (include.isQuoted) {
    const std::string &from = includer.path;
    std::string beside = include.path.starts_with('/')
                             ? include.path
                             : from.substr(0, from.rfind('/') + 1) + include.path;
    if (struct stat status{}; ::stat(beside.c_str(), &status) == 0 && S_ISREG(status.st_mode))
      return beside;
  }
  for (const fs::path &folder : includeFolders_)
    if (isFile(folder / include.path))
      return folder / include.path;
  return {};
}

std::vector<const Entry *> IncludeResolver::search(const Include &include, const Entry &includer,
                                                   bool keepsNearest) const {
  std::vector<const Entry *> found;
  const llvm::ArrayRef<std::size_t> namesakes = tree_.withFileName(include.name());
  if (namesakes.empty())
    return found;
  if (const std::string file = resolve(include, includer); !file.empty()) {
    if (const Entry *entry = tree_.find(file))
      found.push_back(entry);
    return found;
  }
  const bool isBare = include.name().size() == include.path.size();
  const std::string suffix = isBare ? "" : pathSuffix(include.path);
  const auto fits = [&](std::size_t index) {
    const Entry &entry = tree_.entries()[index];
    return entry.kind != EntryKind::Folder && entry.path.ends_with(suffix);
  };
  for (const std::size_t index :
       keepsNearest ? tree_.nearest(namesakes, includer, std::identity(), fits) : namesakes.vec())
    if (fits(index))
      found.push_back(&tree_.entries()[index]);
  return found;
}

std::vector<const Entry *> IncludeResolver::candidates(const Include &include,
                                                       const Entry &includer) const {
  return search(include, includer, /*keepsNearest=*/false);
}

std::vector<const Entry *> IncludeResolver::nearest(const Include &include,
                                                    const Entry &includer) const {
  return search(include, includer, /*keepsNearest=*/true);
}

} // namespace musaport
