#include "scan/token.h"

namespace musaport {

bool startsExpression(const Token &token) {
  return token.isOneOf({"return", "else", "case", "do", "goto", "new", "delete", "throw", "sizeof",
                        "co_return", "co_yield", "co_await", "and", "or", "not", "if", "elif",
                        "defined"});
}

bool Cursor::isQualified() const {
  const Token &colons = (*this)[-1];
  const Token &scope = (*this)[-2];
  if (!colons.is("::") || startsExpression(scope) || !(scope.isIdentifier() || scope.is(">")))
    return false;
  // Only the spacing tells `const ::cuda::x` and `Result ::cuda::f()` from `at::cuda::x`.
  return scope.span.end == colons.span.begin || colons.span.end != (*this)->span.begin;
}

} // namespace musaport
