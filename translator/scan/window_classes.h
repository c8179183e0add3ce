#pragma once

#include "base/character_blocks.h"

namespace musaport {

[[gnu::always_inline]] inline CharacterBlock isLetter(CharacterBlock c) {
  return isBetween(c | ' ', 'a', 'z') | (c == '_');
}

[[gnu::always_inline]] inline CharacterBlock isDigit(CharacterBlock c) {
  return isBetween(c, '0', '9');
}

/// A bit for each of 64 characters, the first lowest.
struct WindowClasses {
  std::uint64_t words;
  /// Also `,` and `;`.
  std::uint64_t brackets;
  std::uint64_t spaces;
  std::uint64_t lineEnds;

  bool operator==(const WindowClasses &) const = default;
};

using WindowClassifier = WindowClasses (*)(const char *window);

WindowClasses classifyPortably(const char *window);
/// The fastest that this processor runs.
WindowClassifier chooseClassifier();

} // namespace musaport
