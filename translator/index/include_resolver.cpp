#include "index/include_resolver.h"

#include "base/read_file.h"

#include "llvm/ADT/STLExtras.h"

#include <sys/stat.h>

namespace fs = std::filesystem;

namespace musaport {

bool isInstalledToolkit(const fs::path &folder, const Tree &tree) {
  return isFile(folder / "crt/host_config.h") || isFile(folder / "cuda/std/version") ||
         (!isWithin(folder, tree.root()) &&
          llvm::any_of(std::array{"cuda_runtime_api.h", "cublas_api.h", "nccl.h", "cudnn.h"},
                       [&](const char *header) { return isFile(folder / header); }));
}

IncludeResolver::IncludeResolver(const Tree &tree, std::vector<fs::path> includeFolders)
    : tree_(tree), includeFolders_(std::move(includeFolders)) {
  llvm::erase_if(includeFolders_,
                 [&](const fs::path &folder) { return isInstalledToolkit(folder, tree); });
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
    if (includer.isCarried())
      beside = fs::path(beside).lexically_normal();
    if (struct stat status{}; includer.isCarried()
                                  ? tree_.find(beside) != nullptr
                                  : ::stat(beside.c_str(), &status) == 0 && S_ISREG(status.st_mode))
      return beside;
  }
  for (const fs::path &folder : includeFolders_)
    if (isFile(folder / include.path))
      return folder / include.path;
  return {};
}

void IncludeResolver::Suffix::add(const Entry &entry) {
  files.push_back(&entry);
  renamed += entry.renamed ? 1 : 0;
}

Candidates IncludeResolver::filesEndingIn(const fs::path &path) const {
  const std::scoped_lock lock(suffixes_->mutex);
  const auto [named, isNew] = suffixes_->byFileName.try_emplace(path.filename().native());
  Suffix *suffix = &named->second;
  if (isNew)
    for (const std::size_t index : tree_.withFileName(named->first()))
      if (tree_.entries()[index].kind != EntryKind::Folder)
        suffix->add(tree_.entries()[index]);
  std::size_t size = named->first().size();
  // Only the "a/b.h" in "../a/b.h" tells how the path ends.
  for (fs::path folder = path.lexically_normal().parent_path();
       folder.has_filename() && folder.filename() != ".."; folder = folder.parent_path()) {
    if (suffix->longer.empty()) {
      for (const Entry *entry : suffix->files) {
        auto &longer =
            suffix->longer[llvm::StringRef(entry->path).drop_back(size + 1).rsplit('/').second];
        if (longer == nullptr)
          longer = std::make_unique<Suffix>();
        longer->add(*entry);
      }
    }
    const auto found = suffix->longer.find(folder.filename().native());
    if (found == suffix->longer.end())
      return {};
    suffix = found->second.get();
    size += found->first.size() + 1;
  }
  return {suffix->files, suffix->renamed};
}

bool IncludeResolver::isCarried(const Include &include) const {
  return tree_.find(tree_.root() / carriedCutlassFolderName.data() / include.path) != nullptr;
}

Candidates IncludeResolver::candidates(const Include &include, const Entry &includer) const {
  if (tree_.withFileName(include.name()).empty())
    return {};
  const std::string file = resolve(include, includer);
  if (file.empty() || (tree_.find(file) == nullptr && isCarried(include)))
    return include.path.starts_with('/') ? Candidates() : filesEndingIn(include.path);
  const Entry *entry = tree_.find(file);
  const Candidates namesakes = filesEndingIn(include.name().str());
  const auto found = std::ranges::equal_range(namesakes.files, entry);
  return {{found.begin(), found.end()}, entry != nullptr && entry->renamed ? 1U : 0U};
}

std::vector<const Entry *> IncludeResolver::nearest(const Include &include,
                                                    const Entry &includer) const {
  constexpr std::size_t most = 16;
  std::vector<const Entry *> found = tree_.nearest(
      candidates(include, includer).files, includer,
      [&](const Entry *entry) { return tree_.indexOf(*entry); }, most);
  // No build has the folders inside CUTLASS on its include path, so <mma.h> is not its arch/mma.h.
  if (!llvm::is_contained(include.path, '/'))
    std::erase_if(found, [&](const Entry *entry) {
      return entry->cutlass != CutlassPart::None && resolve(include, includer).empty();
    });
  return found;
}

} // namespace musaport
