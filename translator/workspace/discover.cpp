#include "workspace/discover.h"

#include "base/user_error.h"
#include "workspace/exclude_patterns.h"
#include "workspace/links.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

namespace fs = std::filesystem;

namespace musaport {
namespace {

Entry makeEntry(std::string path, llvm::IntrusiveRefCntPtr<const Input> input, mode_t mode) {
  Entry entry{std::move(path), std::move(input), static_cast<fs::perms>(mode) & fs::perms::mask};
  if (S_ISREG(mode)) {
    entry.kind = kindOfFile(entry.name());
  } else if (S_ISDIR(mode)) {
    entry.kind = EntryKind::Folder;
  } else if (S_ISLNK(mode)) {
    entry.kind = EntryKind::Link;
    entry.link = std::make_unique<LinkTargets>(LinkTargets{fs::read_symlink(entry.path)});
  } else {
    entry.kind = EntryKind::Special;
    entry.finding =
        std::make_unique<Finding>(Finding{FindingId::UnportedFile,
                                          Severity::Warning,
                                          {},
                                          "",
                                          "this is a FIFO, socket or device, and is left out"});
  }
  return entry;
}

[[noreturn]] void refuseUnreadable(const std::string &shown) {
  throw UserError(shown, "cannot read: " + std::generic_category().message(errno));
}

std::string joined(const std::string &folder, llvm::StringRef name) {
  return llvm::join_items(folder.ends_with('/') ? "" : "/", folder, name);
}

/// Last name first. std::filesystem's listing takes three times as long.
void appendContents(const Entry &folder, std::vector<Entry> &pending) {
  DIR *listing = ::opendir(folder.path.c_str());
  if (listing == nullptr)
    refuseUnreadable(folder.shown());
  const llvm::scope_exit close([&] { ::closedir(listing); });
  std::vector<std::string> names;
  for (errno = 0; const dirent *item = ::readdir(listing); errno = 0)
    if (const llvm::StringRef name = item->d_name;
        !llvm::is_contained({".", "..", ".git", ".musaport"}, name) &&
        !name.starts_with(".musaport-"))
      names.emplace_back(name);
  if (errno != 0)
    refuseUnreadable(folder.shown());
  std::ranges::sort(names, std::greater());
  for (const std::string &name : names) {
    struct stat status{};
    if (::fstatat(::dirfd(listing), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0)
      refuseUnreadable(Entry{joined(folder.path, name), folder.foundIn}.shown());
    pending.push_back(makeEntry(joined(folder.path, name), folder.foundIn, status.st_mode));
  }
}

/// Adds it and all below it, in the order of the tree.
void addWithContents(Entry top, std::vector<Entry> &entries) {
  std::vector<Entry> pending;
  for (pending.push_back(std::move(top)); !pending.empty();) {
    const Entry &entry = entries.emplace_back(std::move(pending.back()));
    pending.pop_back();
    if (entry.kind == EntryKind::Folder)
      appendContents(entry, pending);
  }
}

struct NamedPath {
  std::string given;
  fs::path source;
  mode_t mode;
};

NamedPath findInput(const fs::path &given) {
  struct stat status{};
  if (::stat(given.c_str(), &status) != 0)
    refuseUnreadable(given);
  if (S_ISDIR(status.st_mode))
    return {given, fs::canonical(given), status.st_mode};
  if (!S_ISREG(status.st_mode))
    throw UserError(given, "is neither a file nor a folder");
  return {given, fs::canonical(fs::absolute(given).parent_path()) / given.filename(),
          status.st_mode};
}

void refuseNameClashes(const Tree &tree) {
  for (const Entry &entry : tree.entries())
    if (const Entry *other = entry.renamed ? tree.find(entry.ported()) : nullptr)
      throw UserError(entry.shown(), "would get the same name as " + cite(other->shown()) +
                                         "; rename or --exclude one, or use --keep-extensions");
}

} // namespace

fs::path rootOf(const std::vector<std::string> &paths) {
  fs::path root;
  for (const std::string &path : paths) {
    const NamedPath input = findInput(path);
    if (root.empty())
      root = S_ISDIR(input.mode) ? input.source : input.source.parent_path();
    while (!isWithin(input.source, root))
      root = root.parent_path();
  }
  return root;
}

Tree discover(const std::vector<std::string> &paths, const DiscoverOptions &options) {
  const ExcludePatterns excludes(options.excludes, "--exclude");
  std::vector<NamedPath> inputs;
  std::vector<std::string> all = paths;
  llvm::append_range(all, options.headers);
  inputs.reserve(all.size());
  for (const std::string &path : all)
    inputs.push_back(findInput(path));
  // A folder comes before any input inside it, and so claims that input's files.
  std::ranges::sort(inputs, {}, &NamedPath::source);

  std::vector<Entry> entries;
  for (const auto &[given, source, mode] : inputs) {
    Entry entry = makeEntry(source, llvm::makeIntrusiveRefCnt<Input>(given, source), mode);
    if (entry.kind == EntryKind::Python && options.takesNamedAsSources)
      entry.kind = EntryKind::Other;
    if (entry.kind == EntryKind::Other && (paths.size() == 1 || options.takesNamedAsSources))
      entry.kind = EntryKind::Source;
    addWithContents(std::move(entry), entries);
  }

  const fs::path root = rootOf(paths);
  const fs::path wholeRoot = rootOf(all);
  const CutlassOptions &cutlass = options.cutlass;
  const bool carriesCutlass =
      cutlass.isPorted && !cutlass.folder.empty() &&
      llvm::none_of(inputs, [&](const NamedPath &input) {
        return isWithin(fs::canonical(findCutlassHeaders(cutlass.folder)), input.source);
      });
  if (carriesCutlass) {
    // What an earlier run has carried into the inputs is made anew.
    std::erase_if(entries, [&](const Entry &entry) {
      return isWithin(entry.source(), wholeRoot / carriedCutlassFolderName.data());
    });
    std::ranges::move(listCarriedCutlass(cutlass.folder, wholeRoot), std::back_inserter(entries));
  }
  Tree tree(wholeRoot, std::move(entries), options.direction);
  if (!options.direction.isBack)
    markCutlassCopies(tree, cutlass.isPorted && !carriesCutlass);
  for (Entry &entry : tree.entries()) {
    if (entry.isCarried())
      continue;
    entry.excluded =
        (!options.excludes.empty() && (excludes.match(entry.source().lexically_relative(root)) ||
                                       excludes.matchAsTyped(entry.shown()))) ||
        (options.project != nullptr && options.project->excludes(entry.source())) ||
        entry.name() == pythonModuleFileName ||
        (!options.direction.isBack &&
         llvm::sys::path::filename(llvm::sys::path::parent_path(entry.path)) == supportFolderName);
    // A copy of CUTLASS that the user excludes is none that the port could take.
    if (entry.cutlass != CutlassPart::None && entry.excluded)
      entry.cutlass = CutlassPart::Excluded;
    entry.excluded |= entry.cutlass == CutlassPart::Copied;
    const llvm::StringRef name = withoutTemplateSuffix(entry.path);
    if ((entry.excluded && entry.hasText()) || (entry.isBuildFile() && !options.findsBuildFiles))
      entry.kind = EntryKind::Other;
    else if (entry.isCode() && !(options.direction.isBack && options.keepExtensions) &&
             options.direction.to().hasExtensionOf(name.take_back(5).lower()))
      entry.kind = EntryKind::Native;
    entry.renamed = entry.kind == EntryKind::Source && !options.keepExtensions &&
                    options.direction.from().hasExtensionOf(entry.path);
  }
  portLinks(tree);
  refuseNameClashes(tree);
  return tree;
}

} // namespace musaport
