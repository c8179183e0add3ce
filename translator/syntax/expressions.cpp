#include "syntax/expressions.h"

#include "llvm/ADT/STLExtras.h"

namespace musaport {
namespace {

constexpr std::size_t longestLook = 63;

bool isSeparator(const Token &token) {
  return token.kind() == TokenKind::Separator;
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
  constexpr std::ptrdiff_t farthest = 32;
  std::ptrdiff_t back = 0;
  while (at[back - 1].isOneOf({".", "->", "::"}) && back > -farthest) {
    back -= 2;
    for (int depth = 0; back > -farthest && (depth > 0 || bracketStep(at[back]) < 0); --back)
      depth -= bracketStep(at[back]);
  }
  return back;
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
