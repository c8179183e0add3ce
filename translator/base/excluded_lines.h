#pragma once

#include "base/source_text.h"

namespace musaport {

struct ExcludedLines {
  /// Sorted and apart.
  std::vector<Span> spans;
  /// A MUSIFY_EXCL_START that has no MUSIFY_EXCL_STOP.
  std::optional<std::size_t> unclosed;
};

/// The lines under MUSIFY_EXCL_LINE, and from MUSIFY_EXCL_START to MUSIFY_EXCL_STOP.
ExcludedLines findExcludedLines(const SourceText &source, const std::vector<Span> &comments);

Finding unclosedMarkerAt(Position position);

} // namespace musaport
