#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

namespace musaport {

/// A half-open range of a SourceText's view.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
  [[nodiscard]] bool contains(std::size_t offset) const { return begin <= offset && offset < end; }
};

/// Of spans that are sorted and apart, the one that holds `offset`, or null.
inline const Span *findSpan(const std::vector<Span> &spans, std::size_t offset) {
  const auto found = std::ranges::upper_bound(spans, offset, {}, &Span::end);
  return found != spans.end() && found->contains(offset) ? &*found : nullptr;
}

/// Replaces a span by ASCII text.
struct Edit {
  Span span;
  std::string text;
};

} // namespace musaport
