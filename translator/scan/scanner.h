#pragma once

#include "base/source_text.h"
#include "scan/token.h"

#include "llvm/ADT/SmallVector.h"

#include <deque>
#include <string>
#include <vector>

namespace musaport {

/// Appending to it is inlined, as it is not for std::vector.
using TokenList = llvm::SmallVector<Token, 0>;

struct Directive {
  /// "define", "if" and so on.
  llvm::StringRef name;
  /// What follows the name. Empty for directives that hold prose, such as #error.
  llvm::ArrayRef<Token> tokens;
  Span span;

  [[nodiscard]] bool opensConditional() const { return name.starts_with("if"); }
  [[nodiscard]] bool startsNextBranch() const { return name.starts_with("el"); }
  [[nodiscard]] bool isInclude() const { return name.starts_with("include") || name == "import"; }
  /// Whether the name at `at`, one of this directive's tokens, is only tested for being defined.
  [[nodiscard]] bool testsDefinedness(const Cursor &at) const;
};

/// The tokens of every preprocessor branch. They point into the SourceText.
struct ScannedFile {
  ScannedFile() = default;
  ScannedFile(ScannedFile &&) noexcept = default;

  /// What stands outside directives, as one run. A long table of plain numbers is cut short.
  TokenList code;
  /// Holds the tokens of all directives.
  TokenList directiveTokens;
  std::vector<Directive> directives;
  std::vector<Span> comments;
  /// Holds the text of tokens that have line splices.
  std::deque<std::string> joinedSpellings;
};

/// Throws LimitError.
ScannedFile scan(const SourceText &source);

} // namespace musaport
