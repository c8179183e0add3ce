#pragma once

#include "analysis/tree_facts.h"
#include "clang_facts/offset_map.h"
#include "toolchain/process.h"
#include "toolchain/unit.h"

namespace musaport {

/// The port that tokens alone give, in a scratch folder, for Clang to read. It has only the
/// sources, and renames every name that has a rule, since Clang is to say which are the tree's own.
class DraftPort {
public:
  /// Throws UserError.
  DraftPort(const TreeFacts &facts, unsigned jobs);

  [[nodiscard]] const std::filesystem::path &root() const { return root_; }
  /// The unit's twin, whose paths start from the draft's root where they lie in it.
  [[nodiscard]] Unit portOf(Unit unit) const;

  struct File {
    const Entry *entry = nullptr;
    OffsetMap map;
    bool isEdited = false;
    /// What its includes name, for those that are no file of the tree's.
    std::vector<std::string> libraryHeaders;
  };
  /// Takes a path from the root. Null for a file that is none of the tree's sources.
  [[nodiscard]] const File *find(llvm::StringRef path) const;
  /// The entries whose drafts have a property.
  [[nodiscard]] llvm::BitVector filesWhere(llvm::function_ref<bool(const File &)> is) const;

private:
  [[nodiscard]] std::filesystem::path counterpartOf(const std::filesystem::path &path) const;

  const TreeFacts &facts_;
  TemporaryFolder scratch_;
  std::filesystem::path root_ = scratch_.path() / "port";
  llvm::StringMap<File> files_;
};

} // namespace musaport
