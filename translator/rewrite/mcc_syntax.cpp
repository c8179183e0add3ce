// Mends two spellings that nvcc takes and mcc does not. Tokens leave no doubt about them, so they
// are mended in every branch, and without the Clang pass too.

#include "rewrite/rewrites.h"
#include "syntax/brackets.h"

namespace musaport {
namespace {

bool canEdit(const FileView &file, const Draft &draft, Span span) {
  return !file.options().aliases && !file.isKept(span.begin) && draft.edits.isUnclaimed(span);
}

/// Joins the two tokens at the cursor, which are the parts of a launch's `<<<` or `>>>`.
void joinChevrons(const FileView &file, Draft &draft, const Cursor &at) {
  const std::string whole = at->text().str() + at[1].text().str();
  const std::string written = at->text().str() + " " + at[1].text().str();
  const std::string message =
      "nvcc takes " + cite(written) + " in a launch, but Clang, which mcc is built on, does not";
  if (!canEdit(file, draft, {at->span().begin, at[1].span().end})) {
    draft.findings.reportHazard(at->span().begin, FindingId::LaunchSyntax, written,
                                message + ". Write " + cite(whole), Severity::Error);
    return;
  }
  // A comment or a line break between them stays.
  const Span gap{at->span().end, at[1].span().begin};
  const bool isBlank = file.source().view().slice(gap.begin, gap.end).trim(" \t").empty();
  draft.edits.replace(at->span(), whole);
  draft.edits.replace({isBlank ? gap.begin : gap.end, at[1].span().end}, "");
  draft.findings.report(at->span().begin, FindingId::LaunchSyntax, Severity::Note, written,
                        "mended for mcc: " + message);
}

bool areChevrons(const Cursor &at, llvm::StringRef one, llvm::StringRef two) {
  return (at->is(two) && at[1].is(one)) || (at->is(one) && at[1].is(two));
}

/// With the cursor on a launch's opening chevrons. Template arguments may end in `>> >` too, so the
/// closing ones are those outside brackets that the kernel's arguments follow.
void mendLaunch(const FileView &file, Draft &draft, Cursor at) {
  if (!at->is("<<<")) {
    joinChevrons(file, draft, at);
    at.advance();
  }
  for (at.advance(); !at.atEnd() && !at->isOneOf({";", "}", ")"}) && !at->is(">>>"); at.advance()) {
    if (areChevrons(at, ">", ">>") && !at[2].isOneOf({">", ">>"})) {
      const Cursor after(at.run(), findClosing(at.run(), at.index() + 2) + 1);
      // In a macro, the arguments may follow its call.
      if (at.index() + 2 == at.run().size() ||
          (at[2].is("(") && !after->isOneOf({",", ">", ">>", ">>>", ".", "*", "/", "+", "-"})))
        return joinChevrons(file, draft, at);
    }
    at = Cursor(at.run(), findClosing(at.run(), at.index()));
  }
}

/// With the cursor on `alignas`: moves the specifiers before it to its other side.
void moveAlignas(const FileView &file, Draft &draft, const Cursor &at) {
  const auto isSpace = [](const Token &token) {
    return token.isOneOf({"__shared__", "__device__", "__constant__", "__managed__"});
  };
  std::size_t first = at.index();
  while (first > 0 && (isSpace(at.run()[first - 1]) ||
                       at.run()[first - 1].isOneOf({"extern", "static", "const", "volatile"})))
    --first;
  const llvm::ArrayRef<Token> specifiers = at.run().slice(first, at.index() - first);
  const std::size_t close = findClosing(at.run(), at.index() + 1);
  if (llvm::none_of(specifiers, isSpace) || !at[1].is("(") || close >= at.run().size())
    return;
  const Span moved{specifiers.front().span().begin, at->span().begin};
  const std::string message = "'alignas' cannot follow a memory space";
  // The specifiers may stand in different branches.
  if (!canEdit(file, draft, moved) || file.source().containsIn(moved, "#")) {
    draft.findings.reportMccError(at->span().begin, mcc::alignasOrder, message);
    return;
  }
  std::string words;
  for (const Token &word : specifiers) {
    words += " " + word.text().str();
    const bool hasBlank = file.source().view()[word.span().end] == ' ';
    draft.edits.replace({word.span().begin, word.span().end + (hasBlank ? 1 : 0)}, "");
  }
  draft.edits.insert(at.run()[close].span().end, words);
  draft.findings.report(at->span().begin, FindingId::MccError, Severity::Note,
                        mcc::alignasOrder.name, "mended for mcc: " + message);
}

} // namespace

void mendSyntax(const FileView &file, Draft &draft) {
  const auto isWanted = [](const Token &token) { return token.isOneOf({"<<", "<<<", "alignas"}); };
  file.tokens().forEachToken(isWanted, [&](Cursor at, const Directive *) {
    if (at->is("alignas"))
      return moveAlignas(file, draft, at);
    if (at->is("<<") && at[-1].is("<"))
      at.advance(-1);
    if (!at[-1].is("operator") && (at->is("<<<") || areChevrons(at, "<", "<<")))
      mendLaunch(file, draft, at);
  });
}

} // namespace musaport
