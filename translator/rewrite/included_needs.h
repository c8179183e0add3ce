#pragma once

#include "analysis/tree_facts.h"

namespace musaport {

/// The support headers that included sources will need once they are ported. A header that declares
/// things cannot be read first inside braces, so a file that includes others there must read it
/// beforehand on their behalf.
class IncludedNeeds {
public:
  /// Rewrites each source that may be included so, to see what it needs. Throws UserError.
  IncludedNeeds(const TreeFacts &facts, unsigned jobs);

  /// What a directive's sources need, with all that they include.
  [[nodiscard]] std::vector<llvm::StringRef> of(const FileView &file,
                                                const Directive &include) const;
  /// Whether the file is a unit with a `half` of its own, and none of the toolkit's.
  [[nodiscard]] bool hasOnlyOwnHalf(const FileView &file) const {
    return withOnlyOwnHalf_.test(static_cast<unsigned>(file.index()));
  }

private:
  /// The files that need each support header, or include one that does.
  std::map<llvm::StringRef, llvm::BitVector> users_;
  llvm::BitVector withOnlyOwnHalf_;
};

} // namespace musaport
