#include "workspace/discover.h"

#include "base/user_error.h"
#include "workspace/exclude_patterns.h"
#include "workspace/links.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

EntryKind kindOfBuildFile(const fs::path &name) {
  const llvm::StringRef text = name.native();
  const llvm::StringRef extension = llvm::sys::path::extension(text);
  if (text == "CMakeLists.txt" || extension == ".cmake")
    return EntryKind::CMakeFile;
  if (text == "Makefile.am")
    return EntryKind::Script;
  if (text == "GNUmakefile" || text.equals_insensitive("makefile") ||
      text.starts_with("Makefile.") || extension == ".mk" || extension == ".mak")
    return EntryKind::Makefile;
  const bool isScript =
      llvm::is_contained({"setup.py", "setup.cfg", "pyproject.toml", "MANIFEST", "meson.build",
                          "BUILD", "SConstruct", "SConscript", "build.rs", "configure.ac"},
                         text) ||
      llvm::is_contained({".bazel", ".bzl", ".sh", ".bash"}, extension);
  return isScript ? EntryKind::Script : EntryKind::Other;
}

EntryKind kindOfFile(const fs::path &path) {
  // config.h.in is a template for a header.
  const fs::path name = path.extension() == ".in" ? path.stem() : path.filename();
  const std::string extension = llvm::StringRef(name.extension().native()).lower();
  static constexpr std::array sources{".cu",  ".cuh", ".mu",    ".muh",  ".c",   ".cc",
                                      ".cpp", ".cxx", ".c++",   ".h",    ".hh",  ".hpp",
                                      ".hxx", ".h++", ".inl",   ".inc",  ".ipp", ".tpp",
                                      ".tcc", ".txx", ".cuinl", ".cppm", ".ixx"};
  return llvm::is_contained(sources, extension) ? EntryKind::Source : kindOfBuildFile(name);
}

Entry makeEntry(const fs::path &source, const fs::path &shown, const fs::path &input,
                fs::file_status status) {
  Entry entry{
      .source = source, .shown = shown, .input = input, .permissions = status.permissions()};
  if (fs::is_regular_file(status)) {
    entry.kind = kindOfFile(source);
  } else if (fs::is_directory(status)) {
    entry.kind = EntryKind::Folder;
  } else if (fs::is_symlink(status)) {
    entry.kind = EntryKind::Link;
    entry.linkTarget = fs::read_symlink(source);
  } else {
    entry.kind = EntryKind::Special;
    entry.findings.push_back({FindingId::UnportedFile,
                              Severity::Warning,
                              {},
                              "",
                              "this is a FIFO, socket or device, and is left out"});
  }
  return entry;
}

void addFolder(const fs::path &folder, const fs::path &shown, std::vector<Entry> &entries) {
  std::vector<std::pair<fs::path, fs::path>> pending{{folder, shown}};
  while (!pending.empty()) {
    const auto [here, shownHere] = pending.back();
    pending.pop_back();
    std::error_code error;
    const fs::directory_iterator listing(here, error);
    if (error)
      throw UserError(shownHere, "cannot read: " + error.message());
    for (const fs::directory_entry &item : listing) {
      const fs::path name = item.path().filename();
      if (name == ".git" || name == ".musaport" || name.native().starts_with(".musaport-"))
        continue;
      entries.push_back(makeEntry(item.path(), shownHere == "." ? name : shownHere / name, folder,
                                  item.symlink_status()));
      if (entries.back().kind == EntryKind::Folder)
        pending.emplace_back(item.path(), entries.back().shown);
    }
  }
}

struct Input {
  fs::path given;
  fs::path source;
  fs::file_status status;
};

Input findInput(const fs::path &given) {
  std::error_code error;
  const fs::file_status status = fs::status(given, error);
  if (error)
    throw UserError(given, "cannot read: " + error.message());
  if (fs::is_directory(status))
    return {given, fs::canonical(given), status};
  if (!fs::is_regular_file(status))
    throw UserError(given, "is neither a file nor a folder");
  return {given, fs::canonical(fs::absolute(given).parent_path()) / given.filename(), status};
}

void refuseNameClashes(const Tree &tree) {
  for (const Entry &entry : tree.entries())
    if (const Entry *other = entry.renamed ? tree.find(entry.ported()) : nullptr)
      throw UserError(entry.shown, "would get the same name as " + cite(other->shown) +
                                       "; rename or --exclude one, or use --keep-extensions");
}

} // namespace

fs::path rootOf(const std::vector<std::string> &paths) {
  fs::path root;
  for (const std::string &path : paths) {
    const Input input = findInput(path);
    if (root.empty())
      root = fs::is_directory(input.status) ? input.source : input.source.parent_path();
    while (!isWithin(input.source, root))
      root = root.parent_path();
  }
  return root;
}

Tree discover(const std::vector<std::string> &paths, const DiscoverOptions &options) {
  const ExcludePatterns excludes(options.excludes, "--exclude");
  std::vector<Input> inputs;
  inputs.reserve(paths.size());
  for (const std::string &path : paths)
    inputs.push_back(findInput(path));
  // A folder comes before any input inside it, and so claims that input's files.
  std::ranges::sort(inputs, {}, &Input::source);

  std::vector<Entry> entries;
  for (const auto &[given, source, status] : inputs) {
    Entry &entry = entries.emplace_back(makeEntry(source, given, source, status));
    if (entry.kind == EntryKind::Folder)
      addFolder(source, given, entries);
    else if (entry.kind == EntryKind::Other && (paths.size() == 1 || options.takesNamedAsSources))
      entry.kind = EntryKind::Source;
  }

  const fs::path root = rootOf(paths);
  Tree tree(root, std::move(entries), options.direction);
  for (Entry &entry : tree.entries()) {
    entry.excluded = excludes.match(entry.source.lexically_relative(root)) ||
                     excludes.matchAsTyped(entry.shown) ||
                     (options.project != nullptr && options.project->excludes(entry.source)) ||
                     (!options.direction.isBack &&
                      entry.source.parent_path().filename() == supportFolderName.data());
    llvm::StringRef name = entry.source.native();
    name.consume_back(".in");
    if ((entry.excluded && entry.hasText()) || (entry.isBuildFile() && !options.findsBuildFiles))
      entry.kind = EntryKind::Other;
    else if (entry.isCode() && !(options.direction.isBack && options.keepExtensions) &&
             options.direction.to().hasExtensionOf(name.take_back(5).lower()))
      entry.kind = EntryKind::Native;
    entry.renamed = entry.kind == EntryKind::Source && !options.keepExtensions &&
                    options.direction.from().hasExtensionOf(entry.source.native());
  }
  portLinks(tree);
  refuseNameClashes(tree);
  return tree;
}

} // namespace musaport
