#include "edit/suppression.h"

#include "base/near_match.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport {
namespace {

constexpr llvm::StringLiteral marker = "musaport-ignore";
constexpr unsigned everyLine = 0;

/// The comment's own line if code stands on it, or else the next line that has code.
unsigned lineMeant(const SourceText &source, const std::vector<Span> &comments, Span comment) {
  const llvm::StringRef view = source.view();
  if (!view.slice(source.lineAt(comment.begin).begin, comment.begin).trim().empty())
    return source.positionOf(comment.begin).line;
  std::size_t at = comment.end;
  while (at < view.size()) {
    if (const Span *next = findSpan(comments, at))
      at = next->end;
    else if (llvm::isSpace(view[at]) || view[at] == '\\')
      ++at;
    else
      break;
  }
  return source.positionOf(at).line;
}

/// The words up to `--` or the end of the line or comment.
std::vector<llvm::StringRef> listedIds(llvm::StringRef text) {
  text = text.take_until([](char c) { return c == '\n' || c == '\r'; });
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(text.split("--").first.split("*/").first, words, ", \t");
  return {words.begin(), words.end()};
}

} // namespace

void applySuppressionComments(const SourceText &source, const std::vector<Span> &comments,
                              FilePlan &plan) {
  if (!source.containsIn(comments, marker))
    return;
  std::set<std::pair<unsigned, FindingId>> ignored;
  std::vector<Finding> mistakes;
  const llvm::StringRef view = source.view();
  std::pair<const Span *, unsigned> previous{};
  for (auto at = source.find(marker); at != llvm::StringRef::npos;
       at = source.find(marker, at + 1)) {
    const Span *comment = findSpan(comments, at);
    if (comment == nullptr)
      continue;
    llvm::StringRef rest = view.slice(at + marker.size(), comment->end);
    const bool isForFile = rest.consume_front("-file");
    if (!rest.consume_front(":"))
      continue;
    // Comments in one block mean one line, which is found once.
    if (previous.first != comment && source.positionOf(at).line >= previous.second)
      previous = {comment, lineMeant(source, comments, *comment)};
    const auto complain = [&](llvm::StringRef name, std::string message) {
      mistakes.push_back({FindingId::BadSuppression, Severity::Error, source.positionOf(at),
                          name.str(), std::move(message)});
    };
    const std::vector<llvm::StringRef> words =
        listedIds(rest.take_front(source.find(marker, at + 1) - (comment->end - rest.size())));
    if (words.empty())
      complain(marker, "this comment names no finding id, so it suppresses nothing");
    for (const llvm::StringRef word : words) {
      if (const auto id = parseFindingId(word))
        ignored.emplace(isForFile ? everyLine : previous.second, *id);
      else
        complain(word, describeUnknownId(word));
    }
  }
  plan.suppressed += std::erase_if(plan.findings, [&](const Finding &finding) {
    return ignored.contains({everyLine, finding.id}) ||
           ignored.contains({finding.position.line, finding.id});
  });
  if (mistakes.empty())
    return;
  llvm::append_range(plan.findings, mistakes);
  std::ranges::stable_sort(plan.findings, {}, &Finding::position);
}

} // namespace musaport
