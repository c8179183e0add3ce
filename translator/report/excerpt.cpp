#include "report/excerpt.h"

#include "report/plain_text.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport {
namespace {

constexpr std::size_t widestReach = 100;

bool isMasked(char c) {
  return c == '$' || c == '@';
}

std::size_t countCodePoints(llvm::StringRef utf8) {
  return static_cast<std::size_t>(
      llvm::count_if(utf8.bytes(), [](unsigned char c) { return (c & 0xC0U) != 0x80; }));
}

Excerpt takeExcerpt(const SourceText &source, const Finding &finding, Span line, std::size_t at) {
  const llvm::StringRef view = source.view();
  // Cut between characters, which only ASCII shows for certain.
  std::size_t begin = std::max(line.begin + widestReach, at) - widestReach;
  while (begin > line.begin && begin < at && isMasked(view[begin - 1]))
    ++begin;
  std::size_t end = std::min(line.end, at + (2 * widestReach));
  while (end < line.end && end > at && isMasked(view[end]))
    --end;
  const llvm::StringRef rest = view.slice(at, end);
  std::size_t size = rest.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; }).size();
  if (!finding.name.empty() && rest.starts_with(finding.name))
    size = finding.name.size();
  else if (size == 0 && !rest.empty() && rest.drop_front().starts_with(finding.name))
    size = std::min(finding.name.size() + 2, rest.size());
  return {(begin > line.begin ? "..." : "") + printableCode(source.utf8({begin, at})),
          printableCode(source.utf8({at, at + size})),
          printableCode(source.utf8({at + size, end})) + (end < line.end ? "..." : "")};
}

} // namespace

std::vector<Excerpt> takeExcerpts(const SourceText &source, llvm::ArrayRef<Finding> findings) {
  std::vector<Excerpt> excerpts(findings.size());
  if (source.size() == 0 || source.isBinary())
    return excerpts;
  // Counted onwards, so that many findings on one line cost no more than the line.
  std::size_t counted = 0;
  std::size_t characters = 0;
  for (const auto [finding, excerpt] : llvm::zip(findings, excerpts)) {
    const Span line = source.line(finding.position.line);
    const std::size_t at = std::min(source.offsetOf(finding.position), line.end);
    if (counted < line.begin || counted > at) {
      counted = line.begin;
      characters = 0;
    }
    characters += countCodePoints(source.utf8({std::exchange(counted, at), at}));
    excerpt = takeExcerpt(source, finding, line, at);
    excerpt.character = static_cast<unsigned>(characters + 1);
  }
  return excerpts;
}

std::string printableCode(llvm::StringRef text) {
  return printable(llvm::join(llvm::split(text, '\t'), "    "));
}

} // namespace musaport
