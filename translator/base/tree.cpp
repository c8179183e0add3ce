#include "base/tree.h"

#include <algorithm>

namespace fs = std::filesystem;

namespace musaport {

fs::path Entry::ported() const {
  return renamed ? withOtherExtension(source) : source;
}

Tree::Tree(fs::path root, std::vector<Entry> entries, Direction direction)
    : root_(std::move(root)), direction_(direction), entries_(std::move(entries)) {
  // Stable, so that of two inputs that reach one file the first counts.
  std::ranges::stable_sort(entries_, {}, &Entry::source);
  entries_.erase(std::ranges::unique(entries_, {}, &Entry::source).begin(), entries_.end());
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    byPath_[entries_[i].source.native()] = i;
    byFileName_[entries_[i].source.filename().native()].push_back(i);
  }
}

std::size_t Tree::indexOf(const Entry &entry) const {
  return static_cast<std::size_t>(&entry - entries_.data());
}

const Entry *Tree::find(const fs::path &path) const {
  auto found = byPath_.find(path.native());
  if (found == byPath_.end() && byFileName_.contains(path.filename().native())) {
    std::error_code missing;
    found = byPath_.find((fs::canonical(path.parent_path(), missing) / path.filename()).native());
  }
  return found == byPath_.end() ? nullptr : &entries_[found->second];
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

fs::path withOtherExtension(const fs::path &path) {
  std::string name = path;
  if (const std::size_t dot = name.rfind('.'); dot != std::string::npos && dot + 1 < name.size())
    name[dot + 1] = name[dot + 1] == 'c' ? 'm' : 'c';
  return name;
}

bool isWithin(const fs::path &path, const fs::path &folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

} // namespace musaport
