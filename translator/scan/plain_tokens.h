#pragma once

// The scanner's short cuts. Each text is ASCII, and is followed by a NUL.

#include "base/character_blocks.h"
#include "scan/token.h"

#include <array>
#include <bit>

namespace musaport {

/// A bit each, so that a set of them is one byte.
enum CharClass : std::uint8_t {
  Letter = 1U << 0U,
  Digit = 1U << 1U,
  Space = 1U << 2U,
  /// Also `,` and `;`: always a whole token.
  Bracket = 1U << 3U,
  /// `.`, `+` and `-`, which can continue a number.
  NumberMark = 1U << 4U,
  OtherMark = 1U << 5U,
  Quote = 1U << 6U,
  Unusual = 1U << 7U,
};

/// Looked up, because the compiler would make branches of the tests.
struct alignas(8) CharTraits {
  CharClass of = Unusual;
  /// What may come right after a plain token that starts with this character.
  std::uint8_t followers = 0;
  std::int8_t bracketStep = 0;
  std::int8_t parenthesisStep = 0;
  TokenKind kind = TokenKind::Other;
  /// 0 for a letter, or else all ones.
  std::int8_t unlessLetter = -1;
};

inline constexpr auto charTraits = [] {
  std::array<CharTraits, 256> traits;
  const auto set = [&](std::string_view characters, CharTraits value) {
    for (const char c : characters)
      traits[static_cast<unsigned char>(c)] = value;
  };
  constexpr std::uint8_t anything = 0xFF;
  constexpr std::uint8_t afterMark = Letter | Space | Bracket;
  set("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_",
      {Letter, Space | Bracket | NumberMark | OtherMark, 0, 0, TokenKind::Identifier, 0});
  set("0123456789", {Digit, Space | Bracket | OtherMark});
  set(" \t\v\f\r\n", {Space});
  set(";,", {Bracket, anything});
  set("(", {Bracket, anything, 1, 1});
  set(")", {Bracket, anything, -1, -1});
  set("[{", {Bracket, anything, 1});
  set("]}", {Bracket, anything, -1});
  set(".", {NumberMark, afterMark});
  set("+-", {NumberMark, afterMark | Digit});
  set("=*&|<>!^~:%/?", {OtherMark, afterMark | Digit});
  set("\"'", {Quote});
  return traits;
}();

inline const CharTraits &traitsOf(char c) {
  return charTraits[static_cast<unsigned char>(c)];
}

inline bool isOf(char c, unsigned classes) {
  return (traitsOf(c).of & classes) != 0;
}

/// Whether a run of marks is one of the usual operators. It has no branch.
[[gnu::always_inline]] inline bool isPlainOperator(const Token &token) {
  constexpr auto slotOf = [](std::uint32_t tag) { return (tag * 0x9E3779B1U) >> 23U; };
  // Where two share a slot, the earlier goes to Clang.
  static constexpr auto tags = [&] {
    std::array<std::uint32_t, 512> slots{};
    for (const std::string_view mark :
         {"%=", "^=", "<<=", ">>=", "...", "<<<", ">>>", "/=", "&=", "|=", "*=", "-=", "--", "~",
          "^",  "%",  "?",   "|",   "!",   "<=",  ">=",  "||", "&&", "!=", "==", "+=", "++", ">>",
          "<<", "/",  ":",   "::",  "->",  "<",   ">",   "-",  "+",  "&",  "*",  ".",  "="})
      slots[slotOf(Token::tagOf(mark))] = Token::tagOf(mark);
    return slots;
  }();
  return tags[slotOf(token.tag())] == token.tag();
}

/// Where tokens would start and end in 64 characters, if each run of name characters or of marks
/// were one. The NULs past the text are a run that never ends, so no token lies there.
struct TokenEdges {
  std::uint64_t firsts;
  std::uint64_t lasts;
  /// Where the next window starts: at a run that reaches this one's end, or after it.
  std::size_t size;
  /// The bits before the first line end.
  std::uint64_t onFirstLine;
};

[[gnu::always_inline]] inline TokenEdges findTokenEdges(llvm::StringRef text, std::size_t at) {
  const CharacterWindow window(text, at);
  const std::uint64_t words = window.bitsWhere(
      [](auto c) { return isBetween(c | ' ', 'a', 'z') | isBetween(c, '0', '9') | (c == '_'); });
  const std::uint64_t brackets = window.bitsWhere([](auto c) {
    return ((c | 1) == ')') | ((c | ' ') == '{') | ((c | ' ') == '}') | (c == ';') | (c == ',');
  });
  const std::uint64_t spaces =
      window.bitsWhere([](auto c) { return (c == ' ') | isBetween(c, '\t', '\r'); });
  const std::uint64_t marks = ~(words | brackets | spaces);
  const std::uint64_t lineEnds = window.lineEnds();
  const std::uint64_t continuing = (words & (words << 1U)) | (marks & (marks << 1U));
  const auto cut = static_cast<unsigned>(std::countl_one(words) + std::countl_one(marks));
  const std::uint64_t whole =
      cut < CharacterWindow::size ? ~spaces & (~std::uint64_t{0} >> cut) : 0;
  return {whole & ~continuing, whole & ~(continuing >> 1U), CharacterWindow::size - cut,
          ~lineEnds & (lineEnds - 1)};
}

/// Gives `take` the tokens from `at` on, while it returns true and they are plain names, integers
/// or marks. Those are most, and a lexer that decides on each is slowed by mispredicted branches.
/// Returns the end of the last one taken.
template <bool StopsAtLineEnd, typename Take>
[[gnu::always_inline]] inline std::size_t readPlainTokens(llvm::StringRef text, std::size_t at,
                                                          const Take &take) {
  for (std::size_t base = at;;) {
    auto [firsts, lasts, size, onFirstLine] = findTokenEdges(text, base);
    for (firsts &= StopsAtLineEnd ? onFirstLine : ~std::uint64_t{0}; firsts != 0;
         firsts &= firsts - 1, lasts &= lasts - 1) {
      const Span span{base + lowestBit(firsts), base + lowestBit(lasts) + 1};
      const CharTraits &first = traitsOf(text.data()[span.begin]);
      if (span.size() == 0) // Spares Token the test.
        __builtin_unreachable();
      const Token token(first.kind, {text.data() + span.begin, span.size()}, span);
      const unsigned plainClasses =
          Letter | Digit | Bracket | (static_cast<unsigned>(isPlainOperator(token)) * 0xFFU);
      // One branch for both tests.
      if (std::min<unsigned>(first.of & plainClasses,
                             traitsOf(text.data()[span.end]).of & first.followers) == 0)
        return at;
      at = span.end;
      if (!take(token, first))
        return at;
    }
    if (size == 0 || (StopsAtLineEnd && onFirstLine != ~std::uint64_t{0}))
      return at;
    base += size;
  }
}

/// The end of the `//` comment or the string at `at`. 0 if it is neither, or needs Clang.
std::size_t endOfPlainComment(llvm::StringRef text, std::size_t at);
std::size_t endOfPlainString(llvm::StringRef text, std::size_t at);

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
