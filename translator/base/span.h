#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace musaport {

/// A half-open range of a SourceText's view.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
  [[nodiscard]] bool contains(std::size_t offset) const { return begin <= offset && offset < end; }
  auto operator<=>(const Span &) const = default;
};

/// Holds every offset of any file.
constexpr Span wholeFile{0, SIZE_MAX};

/// The span that holds `offset`, or null. The spans must be sorted and apart.
inline const Span *findSpan(const std::vector<Span> &spans, std::size_t offset) {
  const auto found = std::ranges::upper_bound(spans, offset, {}, &Span::end);
  return found != spans.end() && found->contains(offset) ? &*found : nullptr;
}

/// Joins the spans that overlap.
inline std::vector<Span> sortedApart(std::vector<Span> spans) {
  std::ranges::sort(spans, {}, &Span::begin);
  std::vector<Span> merged;
  for (const Span span : spans) {
    if (!merged.empty() && span.begin < merged.back().end)
      merged.back().end = std::max(merged.back().end, span.end);
    else
      merged.push_back(span);
  }
  return merged;
}

/// Replaces a span by ASCII text, and then the source's own bytes from `copied`.
struct Edit {
  Span span;
  std::string text;
  Span copied;

  auto operator<=>(const Edit &) const = default;
};

} // namespace musaport
