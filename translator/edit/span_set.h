#pragma once

#include "base/span.h"

#include <map>

namespace musaport {

/// Spans of one text that do not overlap.
class SpanSet {
public:
  /// An empty span overlaps only one that it lies strictly inside.
  [[nodiscard]] bool overlaps(Span span) const {
    const auto after = ends_.lower_bound(span.end);
    return after != ends_.begin() && std::prev(after)->second > span.begin;
  }
  /// False, and nothing is added, if it overlaps.
  bool add(Span span) {
    if (overlaps(span))
      return false;
    if (span.size() > 0)
      ends_.emplace_hint(ends_.end(), span.begin, span.end);
    return true;
  }

private:
  /// By their starts.
  std::map<std::size_t, std::size_t> ends_;
};

} // namespace musaport
