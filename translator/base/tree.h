#pragma once

// The types that most folders share. A run's inputs are a Tree of entries, each a file, link or
// folder. A file's text is a SourceText (source_text.h), and a Span is a range of offsets in it.
// What a run has to say about a file is a Finding (finding.h), and what it will do to one is a
// FilePlan (plan.h).

#include "base/direction.h"
#include "base/finding.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/StringMap.h"

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace musaport {

enum class EntryKind : std::uint8_t {
  Source, ///< Translated.
  Native, ///< A .mu or .muh file, or on the way back a CUDA one: reported on, never edited.
  CMakeFile,
  Makefile,
  SymbolList, ///< A linker's version script or list of exports.
  Python,
  Script, ///< Any other build file.
  Other,  ///< Copied.
  Link,
  Folder,
  Special, ///< A FIFO, socket or device, or a file past the limits: left out.
};

/// What becomes of a file in a copy of CUTLASS.
enum class CutlassPart : std::uint8_t {
  None,
  Copied, ///< The port takes MUTLASS instead, or has no use for it. It counts as excluded too.
  Excluded,
  Ported,
};

/// A file or folder that the user named.
struct Input : llvm::ThreadSafeRefCountedBase<Input> {
  Input(std::string asGiven, std::string absolute)
      : given(std::move(asGiven)), path(std::move(absolute)) {}

  std::string given;
  std::string path;
  /// Where its files really are, if the port only carries them at `path`. Else empty.
  std::string origin;
};

struct LinkTargets {
  std::string original;
  std::string ported;
};

/// One file, link or folder of the input. A tree can have half a million, so it is kept small; a
/// std::filesystem::path would take several times the memory.
struct Entry {
  /// Absolute, with no link among its folders.
  std::string path;
  /// What it was found under.
  llvm::IntrusiveRefCntPtr<const Input> foundIn = nullptr;
  std::filesystem::perms permissions = std::filesystem::perms::none;
  EntryKind kind = EntryKind::Other;
  bool excluded = false;
  CutlassPart cutlass = CutlassPart::None;
  bool renamed = false;
  /// A support header that the way back leaves unused.
  bool dropped = false;
  /// Git ignores it, or only its owner can read it. Nothing but its port may hold its text.
  bool isPrivate = false;
  /// Read only so that the other entries port as they do within their whole tree.
  bool isContext = false;
  /// Null unless it is a link.
  std::unique_ptr<LinkTargets> link;
  /// About the entry as a whole, known before it is read. Mostly null.
  std::unique_ptr<Finding> finding;

  /// Null unless it is no file, but source that a string literal holds.
  const std::string *text = nullptr;

  /// As diagnostics name it: starting with the path that the user gave.
  [[nodiscard]] std::string shown() const;
  [[nodiscard]] std::filesystem::path source() const { return path; }
  [[nodiscard]] llvm::StringRef name() const { return llvm::StringRef(path).rsplit('/').second; }
  [[nodiscard]] std::filesystem::path input() const { return foundIn->path; }
  /// Whether it comes from outside the inputs, and `path` is only its place in the port.
  [[nodiscard]] bool isCarried() const { return foundIn != nullptr && !foundIn->origin.empty(); }
  [[nodiscard]] bool isUnportedCutlass() const {
    return cutlass == CutlassPart::Copied || cutlass == CutlassPart::Excluded;
  }
  /// Where its bytes are.
  [[nodiscard]] std::string onDisk() const {
    return isCarried() ? foundIn->origin + path.substr(foundIn->path.size()) : path;
  }
  /// Whether it was named directly.
  [[nodiscard]] bool isInput() const { return foundIn->path.size() == path.size(); }
  [[nodiscard]] bool isCode() const {
    return kind == EntryKind::Source || kind == EntryKind::Native;
  }
  [[nodiscard]] bool isBuildFile() const {
    return kind == EntryKind::CMakeFile || kind == EntryKind::Makefile ||
           kind == EntryKind::SymbolList || kind == EntryKind::Python || kind == EntryKind::Script;
  }
  [[nodiscard]] bool hasText() const { return isCode() || isBuildFile(); }
  /// Where it would be after a port in place.
  [[nodiscard]] std::string ported() const;
};

/// All inputs of a run, sorted by path.
class Tree {
public:
  Tree(std::filesystem::path root, std::vector<Entry> entries, Direction direction);

  [[nodiscard]] Direction direction() const { return direction_; }

  /// The deepest folder that holds every input.
  [[nodiscard]] const std::filesystem::path &root() const { return root_; }
  [[nodiscard]] llvm::ArrayRef<Entry> entries() const { return entries_; }
  [[nodiscard]] llvm::MutableArrayRef<Entry> entries() { return entries_; }
  [[nodiscard]] std::size_t indexOf(const Entry &entry) const;

  /// The entry at an absolute path, which may lead through links to folders.
  [[nodiscard]] const Entry *find(const std::string &path) const;
  [[nodiscard]] llvm::ArrayRef<std::size_t> withFileName(llvm::StringRef name) const;

  /// All items if they are few, or else up to `most` whose entries share most folders with `from`.
  /// A tree with many copies of a project would otherwise tie each file to all of them. The items
  /// are in the order of their entries, whose indexes `entryOf` gives.
  template <typename Item, typename EntryOf>
  [[nodiscard]] llvm::ArrayRef<Item> nearest(llvm::ArrayRef<Item> items, const Entry &from,
                                             EntryOf entryOf, std::size_t most = SIZE_MAX) const;

private:
  [[nodiscard]] const Entry *findExactly(llvm::StringRef path) const;

  std::filesystem::path root_;
  Direction direction_;
  std::vector<Entry> entries_;
  llvm::StringMap<std::vector<std::size_t>> byFileName_;
};

template <typename Item, typename EntryOf>
llvm::ArrayRef<Item> Tree::nearest(llvm::ArrayRef<Item> items, const Entry &from, EntryOf entryOf,
                                   std::size_t most) const {
  constexpr std::size_t few = 4;
  if (items.size() <= few)
    return items;
  const auto shared = [&](const Item &item) {
    const std::string &own = from.path;
    const auto same = std::ranges::mismatch(own, entries_[entryOf(item)].path).in1 - own.begin();
    return own.rfind('/', static_cast<std::size_t>(same - 1));
  };
  // They share less and less, both ways from its own place.
  const Item *middle = std::ranges::lower_bound(items, indexOf(from), {}, entryOf);
  const std::size_t longest = std::max(middle != items.begin() ? shared(middle[-1]) : 0,
                                       middle != items.end() ? shared(*middle) : 0);
  const auto isNear = [&](const Item &item) { return shared(item) == longest; };
  const llvm::ArrayRef<Item> near(std::partition_point(items.begin(), middle, std::not_fn(isNear)),
                                  std::partition_point(middle, items.end(), isNear));
  const auto own = static_cast<std::size_t>(middle - near.begin());
  return near.take_front(std::max(most, own + (most / 2))).take_back(most);
}

/// The folder of the output that holds the headers of support/.
constexpr llvm::StringLiteral supportFolderName = "musaport_support";
/// The folder of the output that holds the port of the CUTLASS that --cutlass names.
constexpr llvm::StringLiteral carriedCutlassFolderName = "musaport_cutlass";
/// What ported Python files import in place of torch.utils.cpp_extension, and its file.
constexpr llvm::StringLiteral pythonModuleName = "musaport_cpp_extension";
constexpr llvm::StringLiteral pythonModuleFileName = "musaport_cpp_extension.py";

/// config.h for config.h.in, and k.cu for k.cu.jinja.
llvm::StringRef withoutTemplateSuffix(llvm::StringRef name);
/// What a file of this name is, unless it is excluded or some source includes it.
EntryKind kindOfFile(llvm::StringRef name);

/// Whether the name is that of a source which a build compiles, and not of a header.
bool isCompiledAlone(llvm::StringRef name);
bool hasCudaExtension(const std::filesystem::path &path);
/// x.cu gives x.mu, and x.cuh gives x.muh; and the other way round.
std::string withOtherExtension(std::string path);

/// Whether `path` is `folder` or lies below it, judged by spelling.
bool isWithin(const std::filesystem::path &path, const std::filesystem::path &folder);

} // namespace musaport
