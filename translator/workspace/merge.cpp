#include "workspace/merge.h"

#include "llvm/ADT/StringExtras.h"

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

} // namespace musaport
