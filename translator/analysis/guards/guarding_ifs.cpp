#include "analysis/guards/guarding_ifs.h"

#include "base/limits.h"
#include "preprocess/constant_expression.h"
#include "rules/guard_macros.h"

#include "llvm/ADT/StringMap.h"

namespace musaport::guards {
namespace {

/// The index of the parenthesis after `if` or `if constexpr`, or 0.
std::size_t conditionOf(const Cursor &at) {
  if (!at->is("if"))
    return 0;
  return at[1].is("(") ? at.index() + 1 : at[2].is("(") ? at.index() + 2 : 0;
}

bool testsGuard(llvm::ArrayRef<Token> condition) {
  return llvm::any_of(condition,
                      [](const Token &token) { return findGuardMacro(token) != nullptr; });
}

} // namespace

std::map<std::size_t, GuardingIf> findGuardingIfs(const Syntax &syntax) {
  const ScannedFile &file = syntax.tokens();
  std::map<std::size_t, GuardingIf> found;
  const llvm::ArrayRef<Token> code = file.code;
  if (!testsGuard(code))
    return found;
  llvm::StringMap<Token> constants;
  std::vector<std::size_t> ends;
  for (Cursor at(code, 0); !at.atEnd(); at.advance()) {
    if (at[-2].isOneOf({"const", "constexpr"}) && at[1].is("=") &&
        integerLiteralValue(at[2].text()) && at[3].is(";"))
      constants[at->text()] = at[2];
    const std::size_t open = conditionOf(at);
    const std::size_t close = open != 0 ? syntax.brackets().closing(open) : code.size();
    if (close + 1 >= code.size() || !testsGuard(code.slice(open, close - open)))
      continue;
    while (!ends.empty() && ends.back() <= at.index())
      ends.pop_back();
    if (ends.size() >= deepestConditionals)
      throw LimitError("nests tests of guard macros more than " +
                       std::to_string(deepestConditionals) + " deep");
    GuardingIf statement{code.slice(open, close + 1 - open),
                         {at->span().begin, code[close].span().end}};
    for (Token &token : statement.condition)
      if (constants.contains(token.text()))
        token = constants.at(token.text());
    statement.elseBody = statement.end = syntax.endOfStatement(close + 1);
    if (Cursor(code, statement.end)->is("else"))
      statement.end = syntax.endOfStatement(++statement.elseBody);
    ends.push_back(statement.end);
    const auto next =
        std::ranges::upper_bound(file.directives, at->span().begin, {},
                                 [](const Directive &directive) { return directive.span.begin; });
    if (statement.end > close + 1 &&
        (next == file.directives.end() || next->span.begin > code[statement.end - 1].span().begin))
      found.emplace(close + 1, std::move(statement));
  }
  return found;
}

} // namespace musaport::guards
