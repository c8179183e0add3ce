#include "languages/editor.h"

#include "edit/suppression.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::build {
namespace {

bool isBlank(char c) {
  return c == ' ' || c == '\t';
}

} // namespace

Editor::Editor(const Context &context, const Entry &entry, const SourceText &source,
               std::vector<Span> comments)
    : context_(context), entry_(entry), source_(source), comments_(std::move(comments)),
      excluded_(findExcludedLines(source, comments_)), edits_(source.view()) {
  for (const Span span : excluded_.spans)
    keep(span);
  if (excluded_.unclosed)
    plan_.findings.push_back(unclosedMarkerAt(source.positionOf(*excluded_.unclosed)));
}

std::vector<Span> Editor::code() const {
  return outsideComments(source_.size(), comments_);
}

void Editor::remove(Span span) {
  const Span line = source_.lineAt(span.begin);
  Span wider = span;
  while (wider.begin > line.begin && isBlank(view()[wider.begin - 1]))
    --wider.begin;
  const bool startsLine = wider.begin == line.begin;
  if (startsLine || wider.begin == span.begin) {
    wider = span;
    // Blanks after it separate nothing now, unless other text is joined to its front.
    if (startsLine || llvm::StringRef("(\"'=:,").contains(view()[span.begin - 1]))
      wider.end += view().drop_front(span.end).take_while(isBlank).size();
  }
  const llvm::StringRef above = view().take_front(line.begin).rtrim("\r\n");
  const std::size_t lineEnd = source_.lineAt(span.end).end;
  const llvm::StringRef rest = text({wider.end, lineEnd}).trim();
  if (startsLine && !above.ends_with("\\") && rest.empty())
    wider = {line.begin, lineEnd};
  else if (startsLine && above.ends_with("\\") && (rest.empty() || rest == "\\"))
    wider = {above.drop_back().rtrim(" \t").size(), span.end};
  replace(isOpen(wider) ? wider : span, "");
}

void Editor::insert(std::size_t offset, std::string text) {
  if (findSpan(excluded_.spans, offset) == nullptr && isOpen({offset, offset}))
    edits_.insert(offset, std::move(text));
}

std::string Editor::indentOf(Span statement) const {
  return text({source_.lineAt(statement.begin).begin, statement.begin}).take_while(isBlank).str();
}

void Editor::addBefore(Span statement, llvm::ArrayRef<std::string> lines) {
  for (const std::string &line : lines)
    insert(statement.begin, line + source_.lineEndAt(statement.begin).str() + indentOf(statement));
}

void Editor::addAfter(Span statement, llvm::ArrayRef<std::string> lines) {
  // After a comment that ends the statement's line.
  std::size_t end = statement.end + view().drop_front(statement.end).take_while(isBlank).size();
  if (const Span *comment = findSpan(comments_, end))
    end = comment->end;
  for (const std::string &line : lines)
    insert(end, source_.lineEndAt(statement.begin).str() + indentOf(statement) + line);
}

void Editor::report(Span span, Severity severity, const std::string &message) {
  if (findSpan(excluded_.spans, span.begin) != nullptr)
    return;
  constexpr std::size_t longestName = 80;
  const std::string name = source_.utf8({span.begin, std::min(span.end, span.begin + longestName)});
  plan_.findings.push_back({FindingId::BuildFile, severity, source_.positionOf(span.begin), name,
                            cite(name) + " " + message});
}

void Editor::report(Finding finding) {
  if (findSpan(excluded_.spans, source_.offsetOf(finding.position)) == nullptr)
    plan_.findings.push_back(std::move(finding));
}

void Editor::leave(Span span, Severity severity, const std::string &message) {
  if (isOpen(span))
    report(span, severity, message);
  keep(span);
}

FilePlan Editor::finish() && {
  plan_.edits = std::move(edits_).finish();
  std::ranges::stable_sort(plan_.findings, {}, &Finding::position);
  const auto repeats = std::ranges::unique(plan_.findings, {}, [](const Finding &finding) {
    return std::tie(finding.position, finding.message);
  });
  plan_.findings.erase(repeats.begin(), repeats.end());
  applySuppressionComments(source_, comments_, plan_);
  return std::move(plan_);
}

std::vector<Span> outsideComments(std::size_t size, llvm::ArrayRef<Span> comments) {
  std::vector<Span> spans{{0, size}};
  for (const Span comment : comments) {
    spans.back().end = comment.begin;
    spans.push_back({comment.end, size});
  }
  return spans;
}

std::vector<Span> findHashComments(llvm::StringRef text) {
  std::vector<Span> comments;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\n' || c == quote) {
      quote = 0;
    } else if (c == '\\') {
      ++i;
    } else if (quote == 0 && (c == '"' || c == '\'')) {
      quote = c;
    } else if (quote == 0 && c == '#' && (i == 0 || llvm::isSpace(text[i - 1]))) {
      comments.push_back({i, std::min(text.find_first_of("\r\n", i), text.size())});
      i = comments.back().end - 1;
    }
  }
  return comments;
}

void forEachName(llvm::StringRef view, Span span, llvm::function_ref<void(Span)> visit,
                 llvm::StringRef more) {
  const auto isPart = [&](char c) { return isNamePart(c) || more.contains(c); };
  for (std::size_t at = span.begin; at < span.end; ++at) {
    const std::size_t size = view.slice(at, span.end).take_while(isPart).size();
    if (size > 0)
      visit({at, at + size});
    at += size;
  }
}

} // namespace musaport::build
