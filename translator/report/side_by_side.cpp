#include "report/side_by_side.h"

#include "report/excerpt.h"
#include "report/line_diff.h"

#include <set>

namespace musaport {
namespace {

constexpr std::size_t linesAround = 2;

/// Line numbers, or 0.
using Pair = std::pair<std::size_t, std::size_t>;

std::vector<llvm::StringRef> linesOf(const SourceText &source) {
  std::vector<llvm::StringRef> lines;
  for (std::size_t number = 1; number <= source.lineCount(); ++number)
    lines.push_back(source.bytes(source.line(number)));
  if (lines.size() > 1 && lines.back().empty())
    lines.pop_back();
  return lines;
}

std::size_t commonEnds(llvm::StringRef a, llvm::StringRef b) {
  return static_cast<std::size_t>(
      (std::ranges::mismatch(a, b).in1 - a.begin()) +
      (std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin()));
}

std::vector<Pair> pairLines(Lines before, Lines after) {
  std::vector<Pair> pairs;
  std::size_t from = 0;
  std::size_t to = 0;
  for (const Change &change : findChanges(before, after)) {
    while (from < change.before.begin)
      pairs.emplace_back(++from, ++to);
    while (from < change.before.end || to < change.after.end) {
      const std::size_t old = change.before.end - from;
      const std::size_t fresh = change.after.end - to;
      // Where lines have been added, such a line is less like the old line than the next is.
      if (old == 0 || (fresh > old && commonEnds(before[from], after[to]) <
                                          commonEnds(before[from], after[to + 1])))
        pairs.emplace_back(0, ++to);
      else if (fresh == 0)
        pairs.emplace_back(++from, 0);
      else
        pairs.emplace_back(++from, ++to);
    }
  }
  while (from < before.size())
    pairs.emplace_back(++from, ++to);
  return pairs;
}

std::optional<std::string> textOf(const SourceText &source, std::size_t number) {
  constexpr std::size_t longest = 1000;
  if (number == 0)
    return std::nullopt;
  const std::string text = source.utf8(source.line(number));
  return printableCode(llvm::StringRef(text).take_front(longest)) +
         (text.size() > longest ? "..." : "");
}

} // namespace

std::vector<Hunk> diffSideBySide(const SourceText &source, llvm::StringRef ported,
                                 llvm::ArrayRef<Finding> findings) {
  if (source.size() == 0 || source.isBinary() || (findings.empty() && source.bytes() == ported))
    return {};
  const SourceText port(ported.str());
  const std::vector<llvm::StringRef> before = linesOf(source);
  const std::vector<llvm::StringRef> after = linesOf(port);
  const std::vector<Pair> pairs = pairLines(before, after);
  std::set<std::size_t> marked;
  for (const Finding &finding : findings)
    marked.insert(finding.position.line);

  std::vector<bool> isShown(pairs.size() + linesAround);
  for (std::size_t i = 0; i < pairs.size(); ++i)
    if (const auto [old, fresh] = pairs[i];
        old == 0 || fresh == 0 || before[old - 1] != after[fresh - 1] || marked.contains(old))
      for (std::size_t near = i - std::min(i, linesAround); near <= i + linesAround; ++near)
        isShown[near] = true;

  std::vector<Hunk> hunks;
  Pair last{};
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (isShown[i] && (i == 0 || !isShown[i - 1]))
      hunks.push_back({last.first + 1, last.second + 1});
    if (isShown[i])
      hunks.back().rows.push_back({textOf(source, pairs[i].first), textOf(port, pairs[i].second)});
    last = {std::max(last.first, pairs[i].first), std::max(last.second, pairs[i].second)};
  }
  return hunks;
}

} // namespace musaport
