#pragma once

// Questions about the text around one token. They work on code and on a macro's body alike, and
// look only a few dozen tokens away, so asking at every token takes linear time.

#include "lex/token.h"

#include <optional>

namespace musaport {

/// The tokens between the last `;`, `{` or `}` and the cursor. For `b` in `{ f(a, b); }` they are
/// `f ( a ,`.
llvm::ArrayRef<Token> statementBefore(const Cursor &at);
/// The tokens between the cursor and the next `;`, `{` or `}`.
llvm::ArrayRef<Token> statementAfter(const Cursor &at);
/// The name before the innermost open bracket of the statement: `f` for `b` in `f(a, b)`. Empty if
/// no bracket is open.
llvm::StringRef calleeAround(const Cursor &at);
/// The start of `a[i].b()->c`, counted from the cursor on its last name. It goes past casts,
/// template arguments and pastes. Empty if the member has no object, as in `{.x = 1}`.
std::optional<std::ptrdiff_t> startOfObject(const Cursor &member);
/// The same for any name. It is 0 for one that has no object or scope before it.
std::ptrdiff_t startOfOperand(const Cursor &at);
/// The tokens from the cursor to the end of the argument or initialiser that starts there.
llvm::ArrayRef<Token> expressionFrom(const Cursor &first);

} // namespace musaport
