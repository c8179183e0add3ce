#pragma once

#include "lex/scanner.h"

#include <optional>

namespace musaport {

/// The parts of a #define.
struct MacroDefinition {
  const Token *name = nullptr;
  bool isFunctionLike = false;
  /// If so, the last parameter takes the remaining arguments.
  bool isVariadic = false;
  llvm::SmallVector<llvm::StringRef, 8> parameters;
  llvm::ArrayRef<Token> body;
};

std::optional<MacroDefinition> parseDefine(const Directive &directive);

/// A macro whose body spells a header: `"a.h"`, `<a/b.h>`, or `<a/name>` for a parameter `name`.
struct HeaderMacro {
  /// Without the quotes or brackets, and without the parameter.
  std::string path;
  /// Where that text stands.
  Span span;
  bool isQuoted = false;
  bool takesName = false;
};

std::optional<HeaderMacro> readHeaderMacro(const MacroDefinition &macro);

} // namespace musaport
