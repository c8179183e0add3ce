#pragma once

// The scanner's short cuts. Each text is ASCII, and is followed by a NUL.

#include "base/limits.h"
#include "scan/token.h"
#include "scan/window_classes.h"

#include "llvm/Support/Endian.h"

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
struct CharTraits {
  CharClass of;
  /// What may come right after a plain token that starts with this character.
  std::uint8_t followers;
  TokenKind kind;
  std::int8_t bracketStep;
  /// All ones where a run that starts with it must be one of the usual operators.
  std::uint32_t operatorMask;
};

inline constexpr auto charTraits = [] {
  std::array<CharTraits, 256> traits;
  // Not by member defaults, for which GCC 14 writes zeros into such a table.
  traits.fill({Unusual, 0, TokenKind::Other, 0, ~0U});
  const auto set = [&](std::string_view characters, CharClass of, unsigned followers) {
    for (const char c : characters)
      traits[static_cast<unsigned char>(c)] = {of, static_cast<std::uint8_t>(followers),
                                               of == Letter ? TokenKind::Identifier : kindOfMark(c),
                                               bracketStep(c),
                                               (of & (Letter | Digit | Bracket)) != 0 ? 0 : ~0U};
  };
  constexpr unsigned afterMark = Letter | Space | Bracket;
  set("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_", Letter,
      Space | Bracket | NumberMark | OtherMark);
  set("0123456789", Digit, Space | Bracket | OtherMark);
  set(" \t\v\f\r\n", Space, 0);
  set(";,()[]{}", Bracket, 0xFF);
  set(".", NumberMark, afterMark);
  set("+-", NumberMark, afterMark | Digit);
  set("=*&|<>!^~:%/?", OtherMark, afterMark | Digit);
  set("\"'", Quote, 0);
  return traits;
}();

inline const CharTraits &traitsOf(char c) {
  return charTraits[static_cast<unsigned char>(c)];
}

inline bool isOf(char c, unsigned classes) {
  return (traitsOf(c).of & classes) != 0;
}

/// Whether a tag is 0, or that of one of the usual operators. It has no branch.
[[gnu::always_inline]] inline bool isPlainOperator(std::uint32_t tag) {
  constexpr auto slotOf = [](std::uint32_t of) { return (of * 0x9E3779B1U) >> 23U; };
  // Where two share a slot, the earlier goes to Clang.
  static constexpr auto tags = [&] {
    std::array<std::uint32_t, 512> slots{};
    for (const std::string_view mark :
         {"%=", "^=", "<<=", ">>=", "...", "<<<", ">>>", "/=", "&=", "|=", "*=", "-=", "--", "~",
          "^",  "%",  "?",   "|",   "!",   "<=",  ">=",  "||", "&&", "!=", "==", "+=", "++", ">>",
          "<<", "/",  ":",   "::",  "->",  "<",   ">",   "-",  "+",  "&",  "*",  ".",  "=",  ""})
      slots[slotOf(tagOf(mark))] = tagOf(mark);
    return slots;
  }();
  return tags[slotOf(tag)] == tag;
}

/// tagOf() for a text that fits a window, and has four characters to read.
[[gnu::always_inline]] inline std::uint32_t tagInWindow(const char *text, std::size_t size) {
  static constexpr auto fullTags = [] {
    std::array<std::uint32_t, CharacterWindow::size + 1> tags{};
    std::array<char, tags.size()> ones{};
    ones.fill('\xFF');
    for (std::size_t i = 0; i < tags.size(); ++i)
      tags[i] = tagOf({ones.data(), i});
    return tags;
  }();
  return (llvm::support::endian::read32le(text) | 0xFF000000U) & fullTags[size];
}

/// Where tokens would start and end in 64 characters, if each run of name characters or of marks
/// were one.
struct TokenEdges {
  std::uint64_t firsts;
  std::uint64_t lasts;
  /// Where the next window starts: at a run that reaches this one's end, or after it.
  std::size_t size;
  /// The bits before the first line end.
  std::uint64_t onFirstLine;
};

[[gnu::always_inline]] inline TokenEdges findTokenEdges(const WindowClasses &classes) {
  const auto [words, brackets, spaces, lineEnds] = classes;
  const std::uint64_t marks = ~(words | brackets | spaces);
  const std::uint64_t continuing = (words & (words << 1U)) | (marks & (marks << 1U));
  const auto cut = static_cast<unsigned>(std::countl_one(words) + std::countl_one(marks));
  const std::uint64_t whole =
      cut < CharacterWindow::size ? ~spaces & (~std::uint64_t{0} >> cut) : 0;
  return {whole & ~continuing, whole & ~(continuing >> 1U), CharacterWindow::size - cut,
          ~lineEnds & (lineEnds - 1)};
}

/// Adds the tokens that start at `firsts` and end at `lasts`, counted from `base`, while they are
/// plain names, integers or marks. Those are most, and a lexer that decides on each is slowed by
/// mispredicted branches. It also stops where `brackets` would leave its limits. True if it took
/// all.
[[gnu::always_inline]] inline bool addPlainTokens(const char *text, std::size_t base,
                                                  std::uint64_t firsts, std::uint64_t lasts,
                                                  int &brackets, Token *&out) {
  for (; firsts != 0; firsts &= firsts - 1, lasts &= lasts - 1) {
    const Span span{base + lowestBit(firsts), base + lowestBit(lasts) + 1};
    const CharTraits &first = traitsOf(text[span.begin]);
    const std::uint32_t tag = tagInWindow(text + span.begin, span.size());
    if (!isPlainOperator(tag & first.operatorMask) || !isOf(text[span.end], first.followers) ||
        static_cast<unsigned>(brackets + first.bracketStep) > deepestBrackets) [[unlikely]]
      return false;
    brackets += first.bracketStep;
    std::construct_at(out++, first.kind, tag, text + span.begin, span.begin);
  }
  return true;
}

/// Whether addPlainTokens() can read a window there.
inline bool hasWindow(llvm::StringRef text, std::size_t at) {
  return at + CharacterWindow::size + sizeof(std::uint32_t) <= text.size() &&
         Token::fits(CharacterWindow::size, at + CharacterWindow::size);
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
