#pragma once

#include "lex/scanner.h"

#include "llvm/ADT/StringMap.h"

#include <string>
#include <vector>

namespace musaport::ptx {

struct AsmOperand {
  /// Such as "=r".
  std::string constraint;
  llvm::ArrayRef<Token> expression;
  /// The macro that stands for the constraint, or null. It is taken to give "l"; see
  /// checkStatement().
  const Token *constraintMacro = nullptr;
  /// Its index in the list that a lowering's text refers to; see AsmStatement::inBranch().
  std::size_t printedAs = 0;

  [[nodiscard]] bool isOutput() const {
    return constraint.find_first_of("=+") != std::string::npos;
  }
  /// Whether it is an input that shares the register of an output, as "0" does.
  [[nodiscard]] bool isTied() const {
    return constraint.find_first_not_of("0123456789") == std::string::npos;
  }
  [[nodiscard]] bool isSpeltLike(const AsmOperand &other) const {
    return std::ranges::equal(expression, other.expression, {}, &Token::text, &Token::text);
  }
};

/// A macro that stands for the keyword, as `#define ASM asm volatile` does, or that hands its
/// arguments to it unchanged.
struct AsmAlias {
  bool isVolatile = false;
  /// Whether the macro supplies the statement's semicolon.
  bool endsStatement = false;
  /// Whether the tree also defines the name in another way.
  bool isAmbiguous = false;
};

using AsmAliases = llvm::StringMap<AsmAlias>;

/// A run of the template: string literals, or tokens that only macros can make into strings.
struct TemplatePart {
  llvm::ArrayRef<Token> tokens;
  bool isLiteral = true;
};

/// The string that macros make of one part of a template.
struct MacroText {
  /// As string literals of C++.
  std::string spelling;
  std::string text;

  auto operator<=>(const MacroText &) const = default;
};
/// One way in which macros fill in a template: a text for each of its parts, empty for literals.
using Filling = std::vector<MacroText>;

/// A GNU `asm` statement, in any assembly language.
struct AsmStatement {
  /// From the keyword to the closing parenthesis.
  llvm::ArrayRef<Token> tokens;
  /// The offset of the opening parenthesis.
  std::size_t open = 0;
  std::vector<TemplatePart> parts;
  /// The template's literals, joined and unescaped.
  std::string text;
  /// Outputs, then inputs, as %0 and the rest count them.
  std::vector<AsmOperand> operands;
  /// What stands in place of the keyword, or null.
  const AsmAlias *alias = nullptr;
  bool isVolatile = false;
  bool clobbersMemory = false;
  /// False if macros supply some of the template, and `text` lacks that.
  bool isLiteral = true;
  /// False if the lists could not be read, in which case `operands` is incomplete.
  bool isWellFormed = true;

  [[nodiscard]] Span span() const {
    return {tokens.front().span().begin, tokens.back().span().end};
  }
  /// The whole template, once macros have filled it in.
  [[nodiscard]] std::string textWith(const Filling &filling) const;
  /// The statement as it reads without some of its tokens, as one branch of a conditional inside it
  /// gives it. Its operands are added to this one's.
  AsmStatement inBranch(llvm::function_ref<bool(const Token &)> isRead);
  /// Makes `text` the whole template.
  void fillIn(const Filling &filling) {
    text = textWith(filling);
    isLiteral = true;
  }
};

/// The statements in a run of tokens, in order.
std::vector<AsmStatement> findAsmStatements(llvm::ArrayRef<Token> run, const AsmAliases &aliases);
/// Visits those of a file's code, and then those of its macros, with the run that holds each and
/// the #define, if any.
void forEachAsmStatement(
    const ScannedFile &file, const AsmAliases &aliases,
    llvm::function_ref<void(AsmStatement, llvm::ArrayRef<Token>, const Directive *)> visit);

llvm::ArrayRef<Directive> directivesWithin(const AsmStatement &statement, const ScannedFile &file);

bool isAsmKeyword(llvm::StringRef word);
/// Whether a word between the keyword and the parenthesis may mean `volatile`, as a macro may.
bool mayMeanVolatile(llvm::StringRef qualifier);

} // namespace musaport::ptx
