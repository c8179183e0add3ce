#pragma once

#include "base/source_text.h"

namespace musaport {

/// A line of the source beside its port, in printable UTF-8. A side can lack the line.
struct DiffRow {
  std::optional<std::string> before;
  std::optional<std::string> after;
};

struct Hunk {
  /// The numbers of its first lines.
  std::size_t before = 1;
  std::size_t after = 1;
  std::vector<DiffRow> rows;
};

/// The lines that change or have a finding, and a few around each.
std::vector<Hunk> diffSideBySide(const SourceText &source, llvm::StringRef ported,
                                 llvm::ArrayRef<Finding> findings);

} // namespace musaport
