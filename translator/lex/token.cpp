#include "lex/token.h"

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
  return scope.span().end == colons.span().begin || colons.span().end != (*this)->span().begin;
}

std::string literalText(const Token &literal) {
  const auto [prefix, rest] = literal.text().split('"');
  if (prefix.ends_with("R"))
    return rest.split('(').second.rsplit(')').first.str();
  std::string text;
  for (llvm::StringRef left = rest.rsplit('"').first; !left.empty();) {
    const auto [plain, escaped] = left.split('\\');
    text += plain;
    for (const char c : escaped.take_front())
      text += c == 'n' ? '\n' : llvm::StringRef("rtvf").contains(c) ? ' ' : c;
    left = escaped.substr(1);
  }
  return text;
}

} // namespace musaport
