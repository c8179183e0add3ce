#pragma once

// Both Make and CMake hold command lines as text with computed parts: $(...), ${...} and $<...>.
// These functions find the words of such text, and never look inside a computed part.

#include "base/span.h"

#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace musaport::build {

enum class Language : std::uint8_t { Make, CMake };

/// How far into nested computed parts anything reads, so that no file can overflow the stack.
constexpr int deepestNesting = 48;

/// A word of a command line, with and without its quotes.
struct Word {
  Span outer;
  Span inner;
  /// What parts two flags that take its place.
  char separator = ' ';
  /// Whether its quotes are the shell's, and not CMake's.
  bool isForShell = true;
};

/// The end of the computed part that starts at `at`, or `at` if none does. One that is never closed
/// runs to the end of `text`.
std::size_t endOfComputedPart(llvm::StringRef text, std::size_t at, Language language);

/// The outermost computed parts in `span`.
std::vector<Span> findComputedParts(llvm::StringRef view, Span span, Language language);

/// Splits at the `separator`s outside computed parts and brackets, into at most `most` pieces.
std::vector<Span> splitArguments(llvm::StringRef view, Span span, Language language, char separator,
                                 std::size_t most = SIZE_MAX);

/// The word that starts at `at`. It ends at a blank, a line continuation or one of `ends`, outside
/// quotes.
Word readWord(llvm::StringRef text, std::size_t at, Language language, llvm::StringRef ends);

/// How many characters of white space and line continuations stand at `at`.
std::size_t sizeOfGap(llvm::StringRef text, std::size_t at);

/// Splits at blanks, semicolons and line continuations.
std::vector<Word> splitWords(llvm::StringRef view, Span span, Language language);

} // namespace musaport::build
