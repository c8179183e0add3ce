#pragma once

#include "base/span.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <cstdint>
#include <string>

namespace musaport {

enum class TokenKind : std::uint8_t {
  /// Keywords too.
  Identifier,
  String,
  /// `<path>` or `"path"` after #include or __has_include.
  HeaderName,
  Other,
};

struct Token {
  constexpr Token() = default;
  [[gnu::always_inline]] Token(TokenKind ofKind, llvm::StringRef spelling, Span place)
      : kind(ofKind), tag_(tagOf(spelling)), text(spelling), span(place) {}

  // Inlined and unrolled, a comparison with a literal is one of two integers, and nearly always
  // fails. Testing the size first was mispredicted for every other token.
  [[nodiscard, gnu::always_inline]] bool is(std::string_view spelling) const {
    return tag_ == tagOf(spelling) && (spelling.size() <= 3 || std::string_view(text) == spelling);
  }
  [[nodiscard, gnu::always_inline]] bool
  isOneOf(std::initializer_list<std::string_view> spellings) const {
    bool isFound = false;
#pragma GCC unroll 20
    for (const std::string_view spelling : spellings)
      isFound = isFound || is(spelling);
    return isFound;
  }
  [[nodiscard]] bool isIdentifier() const { return kind == TokenKind::Identifier; }
  [[nodiscard]] std::uint32_t tag() const { return tag_; }

  /// The size and three characters, so all of a short text.
  [[gnu::always_inline]] static constexpr std::uint32_t tagOf(std::string_view spelling) {
    const std::size_t size = spelling.size();
    const auto byte = [&](std::size_t at) { return std::uint32_t{std::uint8_t(spelling[at])}; };
    return size == 0 ? 0
                     : (static_cast<std::uint32_t>(std::min<std::size_t>(size, 255)) << 24U) |
                           (byte(0) << 16U) | (byte(size / 2) << 8U) | byte(size - 1);
  }

  TokenKind kind = TokenKind::Other;

private:
  std::uint32_t tag_ = 0;

public:
  /// Without line splices. For another text, make another token.
  llvm::StringRef text;
  Span span;
};

/// A place in a run of tokens. Beyond either end lie empty tokens, so looking around is safe.
class Cursor {
public:
  Cursor(llvm::ArrayRef<Token> run, std::size_t index)
      : run_(run), index_(static_cast<std::ptrdiff_t>(index)) {}

  [[nodiscard]] const Token &operator[](std::ptrdiff_t distance) const {
    const auto at = static_cast<std::size_t>(index_ + distance);
    return at < run_.size() ? run_.begin()[at] : none;
  }
  const Token &operator*() const { return (*this)[0]; }
  const Token *operator->() const { return &(*this)[0]; }

  [[nodiscard]] std::size_t index() const { return static_cast<std::size_t>(index_); }
  [[nodiscard]] bool atEnd() const { return index_ >= std::ssize(run_); }
  void advance(std::ptrdiff_t distance = 1) { index_ += distance; }

  /// Whether this name follows `.` or `->`.
  [[nodiscard]] bool isMemberAccess() const { return (*this)[-1].isOneOf({".", "->"}); }
  /// Whether this name follows `scope::`. A leading `::` alone does not count.
  [[nodiscard]] bool isQualified() const;

private:
  static constexpr Token none{};

  llvm::ArrayRef<Token> run_;
  std::ptrdiff_t index_;
};

/// Whether an expression, and not a declared name, follows this keyword.
bool startsExpression(const Token &token);

/// 1 for an opening bracket of any kind, -1 for a closing one, or else 0.
inline int bracketStep(const Token &token) {
  // By the tag's size and last character.
  static constexpr auto steps = [] {
    std::array<std::int8_t, 512> table{};
    table['('] = table['['] = table['{'] = 1;
    table[')'] = table[']'] = table['}'] = -1;
    return table;
  }();
  return steps[(token.tag() & 0xFFU) + (token.text.size() == 1 ? 0 : 256)];
}
/// The index of the bracket that closes the one at `open`, or the size of the run.
std::size_t findClosing(llvm::ArrayRef<Token> run, std::size_t open);

/// The start of `a[i].b()->c`, counted from the cursor on its last name.
std::ptrdiff_t startOfOperand(const Cursor &at);

/// What a string literal holds. Escapes of white space are kept as such; others stand for their
/// last character.
std::string literalText(const Token &literal);

} // namespace musaport
