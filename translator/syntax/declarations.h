#pragma once

#include "lex/scanner.h"

namespace musaport {

/// How much a declaration says.
enum class Declared : std::uint8_t {
  /// A prototype, typedef or forward declaration, which may restate a library's name.
  Only,
  /// A macro, variable, enumerator, or something with a body.
  AndDefined,
};

struct Declaration {
  const Token *name;
  Declared how;
};

/// Visits the names that the file seems to declare, judged by the tokens around them. Of the
/// code's, it may leave out any whose index is not in `names`.
void forEachDeclaration(const ScannedFile &file, llvm::ArrayRef<std::uint32_t> names,
                        llvm::function_ref<void(const Token &, Declared)> visit);

} // namespace musaport
