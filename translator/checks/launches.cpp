#include "checks/checks.h"

namespace musaport {

void checkLaunches(const FileView &file, FindingSink &findings) {
  const auto mayLaunch = [](const Token &token) { return token.startsWithOneOf({"<<"}); };
  const auto launches = [&](llvm::ArrayRef<Token> run) {
    return llvm::any_of(llvm::make_filter_range(run, mayLaunch), [&](const Token &token) {
      const Cursor at(run, token);
      return token.is("<<<") || at[-1].is("<") || at[1].is("<");
    });
  };
  if (!launches(file.tokens().code) && !launches(file.tokens().directiveTokens))
    return;
  std::optional<std::size_t> open;
  const auto report = [&](std::size_t offset, llvm::StringRef written, llvm::StringRef wanted) {
    findings.reportHazard(offset, FindingId::LaunchSyntax, written,
                          "nvcc takes " + cite(written) +
                              " in a launch, but Clang, which mcc is built on, does not. Write " +
                              cite(wanted),
                          Severity::Error);
    open.reset();
  };
  const auto isWanted = [&](const Token &token) {
    return open || token.isOneOf({"<", "<<", "<<<"});
  };
  file.tokens().forEachToken(isWanted, [&](const Cursor &at, const Directive *) {
    if (at[-1].is("operator"))
      return;
    if ((at->is("<<") && at[1].is("<")) || (at->is("<") && at[1].is("<<")))
      report(at->span().begin, "<< <", "<<<");
    else if (at->is("<<<"))
      open = at->span().begin;
    else if (open && ((at->is(">>") && at[1].is(">")) || (at->is(">") && at[1].is(">>"))) &&
             at[2].is("("))
      report(at->span().begin, ">> >", ">>>");
    else if (at->is(";") || (at->is(">>>") && at[1].is("(")))
      open.reset();
  });
}

} // namespace musaport
