#include "base/tree.h"

#include <algorithm>
#include <cstring>

namespace fs = std::filesystem;

namespace musaport {
namespace {

/// The order of std::filesystem::path: folder by folder.
bool comesBefore(llvm::StringRef left, llvm::StringRef right) {
  constexpr std::size_t step = 8;
  std::size_t same = 0;
  const std::size_t size = std::min(left.size(), right.size());
  while (same + step <= size && std::memcmp(left.data() + same, right.data() + same, step) == 0)
    same += step;
  while (same < size && left[same] == right[same])
    ++same;
  const auto rank = [&](llvm::StringRef path) {
    return same == path.size() ? -1 : path[same] == '/' ? 0 : path.bytes_begin()[same];
  };
  return rank(left) < rank(right);
}

} // namespace

std::string Entry::shown() const {
  const std::string &given = foundIn->given;
  if (isInput())
    return given;
  const std::string rest = llvm::StringRef(path).drop_front(foundIn->path.size()).ltrim('/').str();
  return given == "." ? rest : given + (given.ends_with('/') ? "" : "/") + rest;
}

std::string Entry::ported() const {
  return renamed ? withOtherExtension(path) : path;
}

Tree::Tree(fs::path root, std::vector<Entry> entries, Direction direction)
    : root_(std::move(root)), direction_(direction), entries_(std::move(entries)) {
  // Stable, so that of two inputs that reach one file the first counts.
  if (!std::ranges::is_sorted(entries_, comesBefore, &Entry::path))
    std::ranges::stable_sort(entries_, comesBefore, &Entry::path);
  entries_.erase(std::ranges::unique(entries_, {}, &Entry::path).begin(), entries_.end());
  for (std::size_t i = 0; i < entries_.size(); ++i)
    byFileName_[entries_[i].name()].push_back(i);
}

std::size_t Tree::indexOf(const Entry &entry) const {
  return static_cast<std::size_t>(&entry - entries_.data());
}

const Entry *Tree::findExactly(llvm::StringRef path) const {
  const auto namesakes = withFileName(path.rsplit('/').second);
  const auto *found = llvm::partition_point(
      namesakes, [&](std::size_t index) { return comesBefore(entries_[index].path, path); });
  return found != namesakes.end() && entries_[*found].path == path ? &entries_[*found] : nullptr;
}

const Entry *Tree::find(const std::string &path) const {
  const llvm::StringRef name = llvm::StringRef(path).rsplit('/').second;
  if (const Entry *found = findExactly(path); found != nullptr || !byFileName_.contains(name))
    return found;
  std::error_code missing;
  return findExactly((fs::canonical(fs::path(path).parent_path(), missing) / name.str()).native());
}

llvm::ArrayRef<std::size_t> Tree::withFileName(llvm::StringRef name) const {
  const auto found = byFileName_.find(name);
  if (found == byFileName_.end())
    return {};
  return found->second;
}

bool hasCudaExtension(const fs::path &path) {
  return cudaDialect.hasExtensionOf(path.native());
}

std::string withOtherExtension(std::string path) {
  if (const std::size_t dot = path.rfind('.'); dot != std::string::npos && dot + 1 < path.size())
    path[dot + 1] = path[dot + 1] == 'c' ? 'm' : 'c';
  return path;
}

bool isWithin(const fs::path &path, const fs::path &folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

} // namespace musaport
