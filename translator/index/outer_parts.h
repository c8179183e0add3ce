#pragma once

#include "syntax/syntax.h"

namespace musaport {

/// A stretch of code that stands directly in a file, a namespace or a class.
struct OuterPart {
  enum class Kind : std::uint8_t {
    /// With its heading.
    Function,
    /// Up to its opening brace.
    ClassHead,
    /// `NAME(...)` where a declaration would start.
    MacroCall,
    /// Anything else up to a semicolon, with any braces in it.
    Statement,
  };

  Kind kind;
  llvm::ArrayRef<Token> tokens;
  /// The name of a function or class. An operator's is its opening parenthesis.
  const Token *name = nullptr;
  /// The name of the innermost class or namespace around it.
  llvm::StringRef scope;
  /// The index of the ClassHead whose body it stands in.
  std::optional<std::size_t> owner;
};

/// In order and apart.
std::vector<OuterPart> findOuterParts(const Syntax &syntax);

/// With the cursor on `<`: moves it past the matching `>`. False if the statement ends first.
bool skipTemplateArguments(Cursor &at);

/// Whether a name is written as macros are, with no small letter.
bool looksLikeMacro(llvm::StringRef name);

} // namespace musaport
