#pragma once

#include "lex/macro_definition.h"

namespace musaport {

class Macro;

/// A token where the user wrote it.
struct WrittenToken {
  llvm::StringRef text;
  std::size_t offset = 0;
  /// The macro whose body holds it. Null in the text that is being expanded.
  const Macro *macro = nullptr;
};

/// A #define that outlives its file's text. A tree has many and expands few, so each is kept in one
/// string until then.
class Macro {
public:
  /// `lifetime` runs from the directive to the #undef in the same file, or to that file's end.
  Macro(const MacroDefinition &definition, std::size_t fileIndex, Span lifetime);

  [[nodiscard]] llvm::StringRef name() const { return llvm::StringRef(packed_).split('\0').first; }
  [[nodiscard]] llvm::SmallVector<llvm::StringRef> parameters() const;
  /// The tokens point into the macro.
  [[nodiscard]] llvm::SmallVector<WrittenToken, 32> body() const;
  [[nodiscard]] std::size_t file() const { return file_; }
  [[nodiscard]] Span lifetime() const { return lifetime_; }
  [[nodiscard]] bool isUndefinedLater() const { return lifetime_.end != wholeFile.end; }
  [[nodiscard]] bool isFunctionLike() const { return isFunctionLike_; }
  /// If so, the last parameter takes the remaining arguments.
  [[nodiscard]] bool isVariadic() const { return isVariadic_; }
  /// Whether its own body joins tokens with `##`.
  [[nodiscard]] bool pastes() const { return pastes_; }
  /// A quick test, which also says yes where the text is only part of a token.
  [[nodiscard]] bool mayMention(llvm::StringRef text) const {
    return llvm::StringRef(packed_).contains(text);
  }
  [[nodiscard]] bool meansTheSameAs(const Macro &other) const;

private:
  /// The name and each parameter with a NUL after it, and another NUL. Then for each token of the
  /// body, in LEB128, its distance from the one before and its size; and its text.
  std::string packed_;
  Span lifetime_;
  std::uint32_t file_;
  bool isFunctionLike_;
  bool isVariadic_;
  bool pastes_;
};

/// The file's macros whose bodies are wanted, in order.
std::vector<Macro> findMacros(const ScannedFile &file, std::size_t fileIndex,
                              llvm::function_ref<bool(llvm::ArrayRef<Token>)> isWanted);

} // namespace musaport
