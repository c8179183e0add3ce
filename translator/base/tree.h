#pragma once

#include "base/direction.h"
#include "base/finding.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace musaport {

enum class EntryKind : std::uint8_t {
  Source, ///< Translated.
  Native, ///< A .mu or .muh file, or on the way back a CUDA one: reported on, never edited.
  CMakeFile,
  Makefile,
  Script, ///< Any other build file.
  Other,  ///< Copied.
  Link,
  Folder,
  Special, ///< A FIFO, socket or device, or a file past the limits: left out.
};

/// One file, link or folder of the input.
struct Entry {
  /// Absolute, with no link among its folders.
  std::filesystem::path source;
  /// As diagnostics name it: starting with the path that the user gave.
  std::string shown;
  /// The input that it was found under: itself, if it was named directly.
  std::filesystem::path input;
  EntryKind kind = EntryKind::Other;
  std::filesystem::perms permissions = std::filesystem::perms::none;
  bool excluded = false;
  bool renamed = false;
  /// A support header that the way back leaves unused.
  bool dropped = false;
  std::filesystem::path linkTarget;
  std::filesystem::path portedLinkTarget;
  /// About the entry as a whole, known before it is read.
  std::vector<Finding> findings;

  [[nodiscard]] bool isCode() const {
    return kind == EntryKind::Source || kind == EntryKind::Native;
  }
  [[nodiscard]] bool isBuildFile() const {
    return kind == EntryKind::CMakeFile || kind == EntryKind::Makefile || kind == EntryKind::Script;
  }
  [[nodiscard]] bool hasText() const { return isCode() || isBuildFile(); }
  /// Where it would be after a port in place.
  [[nodiscard]] std::filesystem::path ported() const;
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
  [[nodiscard]] const Entry *find(const std::filesystem::path &path) const;
  [[nodiscard]] llvm::ArrayRef<std::size_t> withFileName(llvm::StringRef name) const;

private:
  std::filesystem::path root_;
  Direction direction_;
  std::vector<Entry> entries_;
  llvm::StringMap<std::vector<std::size_t>> byFileName_;
  llvm::StringMap<std::size_t> byPath_;
};

/// Of more than a few items, keeps those whose entries share most of their path with `from`.
template <typename Item, typename EntryOf>
void keepNearest(std::vector<Item> &items, const Entry &from, EntryOf entryOf) {
  constexpr std::size_t few = 4;
  if (items.size() <= few)
    return;
  const auto shared = [&](const Item &item) {
    const std::string &own = from.source.native();
    const auto same = std::ranges::mismatch(own, entryOf(item)->source.native()).in1 - own.begin();
    return own.rfind('/', static_cast<std::size_t>(same - 1));
  };
  const std::size_t most = shared(*std::ranges::max_element(items, {}, shared));
  std::erase_if(items, [&](const Item &item) { return shared(item) < most; });
}

/// The folder of the output that holds the headers of shim/support/.
constexpr llvm::StringLiteral supportFolderName = "musaport_support";

bool hasCudaExtension(const std::filesystem::path &path);
/// x.cu gives x.mu, and x.cuh gives x.muh; and the other way round.
std::filesystem::path withOtherExtension(const std::filesystem::path &path);

/// Whether `path` is `folder` or lies below it, judged by spelling.
bool isWithin(const std::filesystem::path &path, const std::filesystem::path &folder);

} // namespace musaport
