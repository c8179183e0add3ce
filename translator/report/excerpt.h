#pragma once

#include "base/source_text.h"

namespace musaport {

/// A finding's source line in printable UTF-8, cut at the finding. Far ends of a long line are
/// left out.
struct Excerpt {
  std::string before;
  std::string marked;
  std::string after;
  /// Counts code points from 1.
  unsigned character = 1;

  [[nodiscard]] std::string line() const { return before + marked + after; }
};

/// One for each finding. They must be in the order of the text.
std::vector<Excerpt> takeExcerpts(const SourceText &source, llvm::ArrayRef<Finding> findings);

/// printable(), with each tab as blanks.
std::string printableCode(llvm::StringRef text);

} // namespace musaport
