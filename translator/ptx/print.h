#pragma once

#include "ptx/cxx.h"

namespace musaport::ptx::cxx {

/// A part of a printed line: text, and then perhaps the user's expression for an operand. That is
/// left to the caller, because the file may be in any encoding.
struct Piece {
  std::string text;
  std::optional<std::size_t> operand;
  /// Whether `operand` counts the parts of the template instead.
  bool isMacroText = false;
  /// Or else, the user's text of a directive.
  std::optional<Span> directive;
  /// Whether it starts an argument, so that a space or a line break goes before it.
  bool followsComma = false;

  bool operator==(const Piece &) const = default;
};

using Line = std::vector<Piece>;

/// Prints statements as one C++ statement, which can stand wherever the asm stood. Without
/// `endsInSemicolon` it still needs one, as the body of a macro often does.
std::vector<Line> print(llvm::ArrayRef<Statement> statements, bool endsInSemicolon);

std::string print(const Function &function);

} // namespace musaport::ptx::cxx
