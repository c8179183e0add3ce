#pragma once

#include "scan/token.h"

#include <optional>
#include <string>
#include <vector>

namespace musaport::ptx {

struct AsmOperand {
  /// Such as "=r".
  std::string constraint;
  llvm::ArrayRef<Token> expression;

  [[nodiscard]] bool isOutput() const {
    return constraint.find_first_of("=+") != std::string::npos;
  }
};

/// A GNU `asm` statement, in any assembly language.
struct AsmStatement {
  /// From the keyword to the closing parenthesis.
  llvm::ArrayRef<Token> tokens;
  /// The template's literals, joined and unescaped.
  std::string text;
  /// Outputs, then inputs, as %0 and the rest count them.
  std::vector<AsmOperand> operands;
  bool isVolatile = false;
  bool clobbersMemory = false;
  /// False if macros supply some of the template.
  bool isLiteral = true;
  /// False if the lists could not be read, in which case `operands` is incomplete.
  bool isWellFormed = true;

  [[nodiscard]] Span span() const {
    return {tokens.front().span().begin, tokens.back().span().end};
  }
};

/// The statements in a run of tokens, in order.
std::vector<AsmStatement> findAsmStatements(llvm::ArrayRef<Token> run);

} // namespace musaport::ptx
