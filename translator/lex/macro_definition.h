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

} // namespace musaport
