#include "guards/outline/guarding_ifs.h"

#include "base/limits.h"
#include "rules/guard_macros.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::guards {
namespace {

/// The index of the parenthesis after `if` or `if constexpr`, or 0.
std::size_t conditionOf(const Cursor &at) {
  if (!at->is("if"))
    return 0;
  return at[1].is("(") ? at.index() + 1 : at[2].is("(") ? at.index() + 2 : 0;
}

/// It names a guard's macro, or else is short and may be all constants: `if (HAS_TILES)`,
/// `if constexpr (arch >= 800)`.
bool mayTestGuard(const Cursor &keyword, llvm::ArrayRef<Token> condition) {
  constexpr std::size_t longestOfConstants = 8;
  const auto isVariable = [](const Token &token) {
    return token.isIdentifier() &&
           (token.text().size() < 3 || llvm::any_of(token.text(), llvm::isLower));
  };
  return llvm::any_of(condition,
                      [](const Token &token) { return findGuardMacro(token) != nullptr; }) ||
         (condition.size() <= longestOfConstants &&
          llvm::any_of(condition, std::mem_fn(&Token::isIdentifier)) &&
          (keyword[1].is("constexpr") || llvm::none_of(condition, isVariable)));
}

} // namespace

std::map<std::size_t, GuardingIf> findGuardingIfs(const Syntax &syntax) {
  const ScannedFile &file = syntax.tokens();
  std::map<std::size_t, GuardingIf> found;
  const llvm::ArrayRef<Token> code = file.code;
  // A long chain of `else if` is no guard, and must not count against the limit for those.
  constexpr std::size_t mostOfConstants = 8;
  std::vector<std::size_t> ends;
  for (Cursor at(code, 0); !at.atEnd(); at.advance()) {
    const std::size_t open = conditionOf(at);
    const std::size_t close = open != 0 ? syntax.brackets().closing(open) : code.size();
    if (close + 1 >= code.size() || !mayTestGuard(at, code.slice(open, close - open)))
      continue;
    while (!ends.empty() && ends.back() <= at.index())
      ends.pop_back();
    if (ends.size() >= mostOfConstants &&
        llvm::none_of(code.slice(open, close - open),
                      [](const Token &token) { return findGuardMacro(token); }))
      continue;
    if (ends.size() >= deepestConditionals)
      throw LimitError("nests tests of guard macros more than " +
                       std::to_string(deepestConditionals) + " deep");
    GuardingIf statement{code.slice(open, close + 1 - open),
                         {at->span().begin, code[close].span().end}};
    statement.elseBody = statement.end = syntax.endOfStatement(close + 1);
    if (Cursor(code, statement.end)->is("else"))
      statement.end = syntax.endOfStatement(++statement.elseBody);
    ends.push_back(statement.end);
    const auto next =
        std::ranges::upper_bound(file.directives, at->span().begin, {},
                                 [](const Directive &directive) { return directive.span.begin; });
    if (statement.end > close + 1 &&
        (next == file.directives.end() || next->span.begin > code[statement.end - 1].span().begin))
      found.emplace(close + 1, statement);
  }
  return found;
}

} // namespace musaport::guards
