#pragma once

#include "languages/words.h"

#include <vector>

namespace musaport::build {

/// A comma that nvcc reads.
struct Comma {
  /// With any backslashes before it.
  Span span;
  /// An escaped one is a plain character.
  bool isEscaped = false;
  /// The shell's quote that is open there, or 0.
  char quote = 0;
};

/// The commas of a value, which lies in `word`. nvcc passes over those in quotes that reach it.
std::vector<Comma> findCommas(llvm::StringRef view, const Word &word, Span value,
                              Language language);

} // namespace musaport::build
