#include "workspace/privacy.h"

#include "llvm/Support/Path.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

/// Whoever may pass through a folder can open a file in it by name.
fs::perms readersThrough(fs::perms folder) {
  using enum fs::perms;
  return ((folder & group_exec) != none ? group_read : none) |
         ((folder & others_exec) != none ? others_read : none);
}

/// The entries are those below `folder`. A ported name counts too, as the port's repository sees
/// it.
void markIgnored(const fs::path &folder, llvm::MutableArrayRef<Entry> entries,
                 const IgnoreTest &findIgnored) {
  const auto nameOf = [&](llvm::StringRef path) {
    return path.drop_front(folder.native().size()).ltrim('/').str();
  };
  std::vector<std::string> names;
  for (const Entry &entry : entries) {
    if (entry.kind != EntryKind::Folder)
      names.push_back(nameOf(entry.path));
    if (entry.renamed)
      names.push_back(nameOf(entry.ported()));
  }
  const llvm::StringSet<> ignored = findIgnored(folder, names);
  for (Entry &entry : entries.take_front(ignored.empty() ? 0 : entries.size()))
    entry.isPrivate |=
        ignored.contains(nameOf(entry.path)) || ignored.contains(nameOf(entry.ported()));
}

} // namespace

void markPrivateEntries(Tree &tree, const IgnoreTest &findIgnored) {
  const llvm::MutableArrayRef<Entry> entries = tree.entries();
  markIgnored(tree.root(), entries, findIgnored);
  llvm::StringMap<fs::perms> folders;
  for (auto [index, entry] : llvm::enumerate(entries)) {
    const auto above = folders.find(llvm::sys::path::parent_path(entry.path));
    const fs::perms reach = above != folders.end() ? above->second : sharedReading;
    if (entry.kind != EntryKind::Folder) {
      entry.isPrivate |= (entry.permissions & reach) == fs::perms::none;
      continue;
    }
    // The port's own folder does not take the mode of the root.
    if (entry.path == tree.root().native())
      continue;
    folders[entry.path] = readersThrough(entry.permissions) & reach;
    // A repository inside the tree has rules of its own.
    const std::string prefix = entry.path + '/';
    if (std::error_code missing; fs::exists(prefix + ".git", missing))
      markIgnored(entry.source(), entries.drop_front(index + 1).take_while([&](const Entry &each) {
        return each.path.starts_with(prefix);
      }),
                  findIgnored);
  }
}

fs::perms Readers::of(llvm::StringRef name) {
  std::error_code missing;
  return fs::symlink_status(folder_ / name.str(), missing).permissions() &
         ofFolder(llvm::sys::path::parent_path(name));
}

fs::perms Readers::ofFolder(llvm::StringRef name) {
  if (name.empty() || name == "/")
    return sharedReading;
  if (const auto known = folders_.find(name); known != folders_.end())
    return known->second;
  std::error_code missing;
  const fs::perms readers =
      readersThrough(fs::status(folder_ / name.str(), missing).permissions()) &
      ofFolder(llvm::sys::path::parent_path(name));
  return folders_[name] = readers;
}

} // namespace musaport
