// This check finds inline PTX that a macro puts together in a way that the lowering cannot follow.

#include "checks/checks.h"
#include "ptx/recognise.h"

namespace musaport {
namespace {

/// With the cursor on a name: whether `NAME("add.u32 %0, %0, 1;" ...` follows.
bool takesPtxText(const Cursor &at) {
  if (!at[1].is("(") || at[2].kind() != TokenKind::String || at->text().contains("print"))
    return false;
  std::string text;
  for (std::ptrdiff_t i = 2; at[i].kind() == TokenKind::String; ++i)
    text += literalText(at[i]);
  return ptx::readsAsPtx(text);
}

} // namespace

void checkHiddenPtx(const FileView &file, FindingSink &findings) {
  const MacroRoles &roles = file.facts().macroRoles;
  const ScannedFile &tokens = file.tokens();
  std::optional<std::vector<Span>> statements;
  const auto isInAsmStatement = [&](std::size_t offset) {
    if (!statements) {
      statements.emplace();
      for (const ptx::AsmStatement &statement :
           ptx::findAsmStatements(tokens.code, roles.asmAliases))
        statements->push_back(statement.span());
    }
    return findSpan(*statements, offset) != nullptr;
  };
  if (file.syntax().deviceBodies().empty())
    return;
  for (const std::uint32_t index : tokens.names) {
    const Cursor at(tokens.code, index);
    const bool isUnclear = !roles.unclearAsm.empty() && roles.unclearAsm.contains(at->text());
    const std::size_t offset = at->span().begin;
    if ((isUnclear || takesPtxText(at)) && file.syntax().isInDeviceBody(offset) &&
        !file.facts().ptx.filledMacros.contains(at->text()) && !isInAsmStatement(offset))
      findings.report(
          offset, FindingId::InlinePtx, Severity::Error, at->text(),
          "inline PTX stays, because the macro " + cite(at->text()) +
              " puts its asm statement together. Write the statement out, or rewrite it "
              "in C++ or with Math API calls");
  }
}

} // namespace musaport
