#include "workspace/merge.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace musaport {
namespace {

/// Empty if the text has several kinds, or no line end at all.
llvm::StringRef lineEndOf(llvm::StringRef text) {
  const std::size_t feeds = text.count('\n');
  const std::size_t returns = text.count('\r');
  if (feeds == 0 || returns == 0)
    return feeds != 0 ? "\n" : returns != 0 ? "\r" : "";
  return feeds == returns && text.count("\r\n") == feeds ? "\r\n" : "";
}

std::string withLineEnds(llvm::StringRef text, llvm::StringRef end) {
  return llvm::join(llvm::split(text, lineEndOf(text)), end);
}

/// The lines that tell one file from another. Comments and includes are left out, since unrelated
/// files share their licence and their headers.
std::vector<llvm::StringRef> ownLinesOf(llvm::StringRef text) {
  static constexpr std::array<std::pair<llvm::StringLiteral, llvm::StringLiteral>, 5> blocks{
      {{"/*", "*/"}, {"\"\"\"", "\"\"\""}, {"'''", "'''"}, {"<!--", "-->"}, {"#[[", "]]"}}};
  static constexpr std::array starts{
      "//", "#include", "#pragma once", "import ", "from ", "# ", "#\t", "##",
      "#!", "#=",       "#-",           "#*",      "-- ",   "! ", "% "};
  std::vector<llvm::StringRef> lines;
  text.consume_front("\xEF\xBB\xBF");
  while (!(text = text.ltrim()).empty()) {
    const auto *block =
        llvm::find_if(blocks, [&](const auto &marks) { return text.starts_with(marks.first); });
    if (block != blocks.end()) {
      text = text.drop_front(block->first.size()).split(block->second).second;
      continue;
    }
    const llvm::StringRef line = text.take_front(text.find_first_of("\r\n"));
    text = text.drop_front(line.size());
    if (line != "#" &&
        llvm::none_of(starts, [&](const char *start) { return line.starts_with(start); }))
      lines.push_back(line.rtrim());
  }
  return lines;
}

/// The share of the longer text's own lines that both have, by their lengths.
double similarityOf(llvm::StringRef one, llvm::StringRef other) {
  if (one == other)
    return 1;
  llvm::StringMap<std::ptrdiff_t> unmatched;
  std::size_t oneSize = 0;
  std::size_t otherSize = 0;
  std::size_t shared = 0;
  for (const llvm::StringRef line : ownLinesOf(one)) {
    ++unmatched[line];
    oneSize += line.size() + 1;
  }
  for (const llvm::StringRef line : ownLinesOf(other)) {
    shared += unmatched[line]-- > 0 ? line.size() + 1 : 0;
    otherSize += line.size() + 1;
  }
  return static_cast<double>(shared) / static_cast<double>(std::max(oneSize, otherSize) + 1);
}

} // namespace

MergedText mergeEdit(const MergeTool &tool, const ThreeTexts &texts) {
  const auto [edited, last, latest] = texts;
  if (llvm::any_of(texts, [](llvm::StringRef text) { return lineEndOf(text).empty(); }))
    return tool(texts, mergeLabels);
  MergedText merged =
      tool({withLineEnds(edited, "\n"), withLineEnds(last, "\n"), withLineEnds(latest, "\n")},
           mergeLabels);
  merged.text = llvm::join(llvm::split(merged.text, '\n'),
                           lineEndOf(lineEndOf(edited) != lineEndOf(last) ? edited : latest));
  return merged;
}

bool hasConflictMarkers(llvm::StringRef text) {
  return text.contains("<<<<<<< " + mergeLabels[0].str());
}

std::optional<std::size_t> findSuccessor(llvm::StringRef former, llvm::ArrayRef<std::string> rivals,
                                         llvm::ArrayRef<std::string> texts) {
  std::optional<std::size_t> best;
  double bestShare = 0;
  for (std::size_t index = 0; index < texts.size(); ++index) {
    const double share = similarityOf(former, texts[index]);
    if (share < std::max(bestShare, 0.5) ||
        llvm::any_of(
            rivals,
            [&](llvm::StringRef rival) { return similarityOf(rival, texts[index]) > share; }))
      continue;
    best = share > bestShare ? std::optional(index) : std::nullopt;
    bestShare = share;
  }
  return best;
}

} // namespace musaport
