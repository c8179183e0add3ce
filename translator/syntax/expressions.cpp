#include "syntax/expressions.h"

#include "llvm/ADT/STLExtras.h"

namespace musaport {
namespace {

constexpr std::size_t longestLook = 63;

bool isSeparator(const Token &token) {
  return token.kind() == TokenKind::Separator;
}

/// The `<` for the `>` at `close`, or `close` itself if that compares.
std::ptrdiff_t startOfTemplateArguments(const Cursor &at, std::ptrdiff_t close) {
  std::size_t depth = 0;
  for (std::ptrdiff_t back = close; close - back < std::ptrdiff_t{longestLook}; --back) {
    const Token &token = at[back];
    if (token.isOneOf({">", ">>"}))
      depth += token.text().size();
    else if (token.is("<") && --depth == 0)
      return at[back - 1].isIdentifier() ? back : close;
    else if (token.isOneOf({"", ";", "{", "}", "(", ")", "&&", "||", "?", "="}))
      break;
  }
  return close;
}

bool isName(const Token &token) {
  return token.isIdentifier() && !startsExpression(token) &&
         !token.isOneOf({"if", "while", "switch"});
}

} // namespace

llvm::ArrayRef<Token> statementBefore(const Cursor &at) {
  const llvm::ArrayRef<Token> before = at.run().take_front(at.index()).take_back(longestLook);
  return {llvm::find_if(llvm::reverse(before), isSeparator).base(), before.end()};
}

llvm::ArrayRef<Token> statementAfter(const Cursor &at) {
  return at.run().drop_front(at.index() + 1).take_front(longestLook).take_until(isSeparator);
}

llvm::StringRef calleeAround(const Cursor &at) {
  int depth = 0;
  for (const Token &token : llvm::reverse(statementBefore(at))) {
    depth += bracketStep(token);
    if (depth > 0)
      return Cursor(at.run(), token)[-1].text();
  }
  return {};
}

std::ptrdiff_t startOfOperand(const Cursor &at) {
  return at[-1].isOneOf({".", "->", "::"}) ? startOfObject(at).value_or(0) : 0;
}

std::optional<std::ptrdiff_t> startOfObject(const Cursor &member) {
  // The first token so far. It is always a bracket, a name or a joint such as `.`.
  std::ptrdiff_t first = -1;
  for (;;) {
    const Token &own = member[first];
    const Token &before = member[first - 1];
    const bool needsLeft = !own.isIdentifier() && !own.isOneOf({"(", "::"});
    if (own.isIdentifier()) {
      if (!before.isOneOf({".", "->", "::", "##", "template"}))
        return first;
      --first;
    } else if (isName(before)) {
      --first;
    } else if (before.is("]") || (before.is(")") && needsLeft)) {
      for (int depth = bracketStep(member[--first]); depth < 0; depth += bracketStep(member[first]))
        if (member[--first].text().empty())
          return std::nullopt;
    } else if (before.isOneOf({">", ">>"}) &&
               startOfTemplateArguments(member, first - 1) != first - 1) {
      first = startOfTemplateArguments(member, first - 1);
    } else {
      return needsLeft ? std::nullopt : std::optional(first);
    }
  }
}

llvm::ArrayRef<Token> expressionFrom(const Cursor &first) {
  if (first.atEnd())
    return {};
  int depth = 0;
  return first.run().drop_front(first.index()).take_until([&](const Token &token) {
    depth += bracketStep(token);
    return depth < 0 || (depth == 0 && token.isOneOf({";", ","}));
  });
}

} // namespace musaport
