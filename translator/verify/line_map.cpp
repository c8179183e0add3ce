#include "verify/line_map.h"

#include "verify/remnants.h"

#include <algorithm>

namespace musaport {

LineMap::LineMap(const SourceText &original, const SourceText &ported, const RuleSet &rules)
    : lineCount_(original.lineCount()) {
  // With the same names on both sides, only rewrites and hand edits differ.
  const auto linesOf = [&](const SourceText &source) {
    std::vector<std::string> lines;
    for (std::size_t line = 1; line <= source.lineCount(); ++line)
      lines.push_back(withMusaNames(
          source.view().slice(source.line(line).begin, source.line(line).end), rules));
    return lines;
  };
  const std::vector<std::string> before = linesOf(original);
  const std::vector<std::string> after = linesOf(ported);
  const std::vector<llvm::StringRef> old(before.begin(), before.end());
  const std::vector<llvm::StringRef> fresh(after.begin(), after.end());
  // One line that stays between two lowerings tells which of them a line belongs to.
  for (const auto [from, to] : findChanges(old, fresh))
    for (const Change &part : findChanges(Lines(old).slice(from.begin, from.end - from.begin),
                                          Lines(fresh).slice(to.begin, to.end - to.begin), 1))
      changes_.push_back({{from.begin + part.before.begin, from.begin + part.before.end},
                          {to.begin + part.after.begin, to.begin + part.after.end}});
}

unsigned LineMap::toOriginal(unsigned line) const {
  std::size_t index = line - 1;
  const auto next = std::ranges::upper_bound(changes_, index, {},
                                             [](const Change &each) { return each.after.begin; });
  if (next != changes_.begin()) {
    // Counted from the change's end, since new lines, as includes, stand before what needs them.
    const auto [before, after] = *std::prev(next);
    index = std::max(before.end + index, before.begin + after.end) - after.end;
  }
  return static_cast<unsigned>(std::min(index + 1, std::max<std::size_t>(lineCount_, 1)));
}

} // namespace musaport
