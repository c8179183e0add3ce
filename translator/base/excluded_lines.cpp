#include "base/excluded_lines.h"

namespace musaport {

ExcludedLines findExcludedLines(const SourceText &source, const std::vector<Span> &comments) {
  constexpr llvm::StringLiteral prefix = "MUSIFY_EXCL_";
  ExcludedLines excluded;
  const auto exclude = [&](std::size_t first, std::size_t last) {
    const Span lines{source.lineAt(first).begin, source.lineAt(last).end};
    if (!excluded.spans.empty() && lines.begin <= excluded.spans.back().end)
      excluded.spans.back().end = lines.end;
    else
      excluded.spans.push_back(lines);
  };
  if (!source.containsIn(comments, prefix))
    return excluded;
  for (const Span comment : comments) {
    const llvm::StringRef text = source.view().take_front(comment.end);
    for (auto at = text.find(prefix, comment.begin); at != llvm::StringRef::npos;
         at = text.find(prefix, at + 1)) {
      const llvm::StringRef marker = text.drop_front(at + prefix.size());
      if (!excluded.unclosed && marker.starts_with("LINE")) {
        exclude(at, at);
      } else if (!excluded.unclosed && marker.starts_with("START")) {
        excluded.unclosed = at;
      } else if (excluded.unclosed && marker.starts_with("STOP")) {
        exclude(*excluded.unclosed, at);
        excluded.unclosed.reset();
      }
    }
  }
  if (excluded.unclosed)
    exclude(*excluded.unclosed, source.size());
  return excluded;
}

Finding unclosedMarkerAt(Position position) {
  return {FindingId::ExclusionMarker, Severity::Warning, position, "MUSIFY_EXCL_START",
          "no MUSIFY_EXCL_STOP follows, so the rest of the file stays"};
}

} // namespace musaport
