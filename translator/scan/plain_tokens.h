#pragma once

// The scanner's short cuts. Each text is ASCII, and is followed by a NUL.

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/bit.h"

#include <array>
#include <cstdint>
#include <cstring>

namespace musaport {

enum class CharClass : std::uint8_t { Letter, Digit, Blank, LineEnd, Bracket, Operator, Rest };

inline constexpr auto charClasses = [] {
  std::array<CharClass, 256> classes{};
  classes.fill(CharClass::Rest);
  const auto set = [&](std::string_view characters, CharClass value) {
    for (const char c : characters)
      classes[static_cast<unsigned char>(c)] = value;
  };
  set("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_", CharClass::Letter);
  set("0123456789", CharClass::Digit);
  set(" \t\v\f", CharClass::Blank);
  set("\r\n", CharClass::LineEnd);
  set("()[]{};,", CharClass::Bracket);
  // Each is a whole token unless another mark follows.
  set("=+-*&|<>!^~:", CharClass::Operator);
  return classes;
}();

inline CharClass classOf(char c) {
  return charClasses[static_cast<unsigned char>(c)];
}

inline bool isSpace(CharClass of) {
  return of == CharClass::Blank || of == CharClass::LineEnd;
}

/// The first place from `at` on where `holds` fails. It is tried on sixteen characters at once,
/// because the end of a loop over single ones is mispredicted.
template <typename Holds>
[[gnu::always_inline]] inline std::size_t skipWhile(llvm::StringRef text, std::size_t at,
                                                    Holds holds) {
  using Block [[gnu::vector_size(16)]] = signed char;
  using Halves [[gnu::vector_size(16)]] = std::uint64_t;
  for (; llvm::endianness::native == llvm::endianness::little && at + 16 <= text.size(); at += 16) {
    Block block;
    std::memcpy(&block, text.data() + at, sizeof block);
    const auto fails = reinterpret_cast<Halves>(~holds(block));
    if ((fails[0] | fails[1]) == 0)
      continue;
    const std::size_t half = fails[0] == 0 ? 1 : 0;
    return at + (8 * half) +
           (static_cast<std::size_t>(__builtin_ctzll(fails[0] | (fails[1] & -half))) / 8);
  }
  while (holds(text.data()[at]))
    ++at;
  return at;
}

[[gnu::always_inline]] inline std::size_t skipSpaces(llvm::StringRef text, std::size_t at) {
  return skipWhile(text, at, [](auto c) { return c == ' '; });
}

/// 0 leaves the token at `at` to Clang.
[[gnu::always_inline]] inline std::size_t sizeOfPlainToken(llvm::StringRef text, std::size_t at,
                                                           CharClass first) {
  if (first == CharClass::Bracket)
    return 1;
  if (first > CharClass::Digit) {
    const bool isWhole =
        first == CharClass::Operator
            ? classOf(text.data()[at + 1]) <= CharClass::Bracket
            : text.data()[at] == '.' && classOf(text.data()[at + 1]) == CharClass::Letter;
    return isWhole ? 1 : 0;
  }
  const std::size_t end = skipWhile(text, at + 1, [](auto c) {
    return (((c | ' ') >= 'a') & ((c | ' ') <= 'z')) | ((c >= '0') & (c <= '9')) | (c == '_');
  });
  // A quote, a splice, a '$', or for a number a point or a sign, can continue it.
  const char next = text.data()[end];
  const bool goesOn = next == '"' || next == '$' || next == '\'' || next == '\\' ||
                      (first == CharClass::Digit && (next == '.' || next == '+' || next == '-'));
  return goesOn ? 0 : end - at;
}

/// A run of numbers, signs, commas and braces. Embedded data would cost twenty times its size in
/// tokens, which no pass reads.
struct NumberTable {
  /// Just after the last comma that is in the same braces as the start.
  std::size_t lastComma;
  std::size_t end;
};

/// `start` is just after a comma.
NumberTable findNumberTable(llvm::StringRef text, std::size_t start);

} // namespace musaport
