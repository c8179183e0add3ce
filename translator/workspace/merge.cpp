#include "workspace/merge.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace musaport {
namespace {

/// Empty if the text has both kinds, or no line end at all.
llvm::StringRef lineEndOf(llvm::StringRef text) {
  const std::size_t lines = text.count('\n');
  const std::size_t returns = text.count("\r\n");
  if (lines == 0 || (returns != 0 && returns != lines))
    return "";
  return returns == 0 ? "\n" : "\r\n";
}

} // namespace

MergedText mergeEdit(const MergeTool &tool, const ThreeTexts &texts) {
  const llvm::StringRef wanted = lineEndOf(texts[0]);
  const auto adapt = [&](llvm::StringRef port) {
    const llvm::StringRef own = lineEndOf(port);
    return own.empty() ? port.str() : llvm::join(llvm::split(port, own), wanted);
  };
  if (wanted.empty() || wanted == lineEndOf(texts[1]))
    return tool(texts, mergeLabels);
  return tool({texts[0], adapt(texts[1]), adapt(texts[2])}, mergeLabels);
}

bool hasConflictMarkers(llvm::StringRef text) {
  return text.contains("<<<<<<< " + mergeLabels[0].str());
}

std::optional<std::size_t> findSuccessor(llvm::StringRef former,
                                         llvm::ArrayRef<std::string> texts) {
  llvm::StringMap<std::size_t> lines;
  for (const llvm::StringRef line : llvm::split(former, '\n'))
    ++lines[line];
  std::optional<std::size_t> best;
  double bestShare = 0;
  for (const auto [index, text] : llvm::enumerate(texts)) {
    llvm::StringMap<std::size_t> matched;
    std::size_t shared = 0;
    for (const llvm::StringRef line : llvm::split(text, '\n'))
      shared += ++matched[line] <= lines.lookup(line) ? line.size() + 1 : 0;
    const double share =
        static_cast<double>(shared) / static_cast<double>(std::max(former.size(), text.size()) + 1);
    if (share >= bestShare)
      best = share > bestShare && share >= 0.5 ? std::optional(index) : std::nullopt;
    bestShare = std::max(bestShare, share);
  }
  return best;
}

} // namespace musaport
