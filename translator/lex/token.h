#pragma once

#include "base/span.h"
#include "base/tag.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <cstdint>
#include <string>

namespace musaport {

enum class TokenKind : std::uint8_t {
  Other = 0,
  /// Keywords too.
  Identifier = 1,
  /// `;`, `{` or `}`.
  Separator = 2,
  String = 4,
  /// `<path>` or `"path"` after #include or __has_include.
  HeaderName = 8,
};

/// The kind of a character that is a token, and no name.
constexpr TokenKind kindOfMark(char c) {
  return c == ';' || c == '{' || c == '}' ? TokenKind::Separator : TokenKind::Other;
}

/// 1 for an opening bracket of any kind, -1 for a closing one, or else 0.
constexpr std::int8_t bracketStep(char c) {
  return static_cast<std::int8_t>(static_cast<int>(c == '(' || c == '[' || c == '{') -
                                  static_cast<int>(c == ')' || c == ']' || c == '}'));
}

/// A token as it is written. It is packed into sixteen bytes, since every pass takes a file's
/// tokens through the cache.
class Token {
public:
  /// What a token that does not fit() points to.
  struct Spelling {
    llvm::StringRef text;
    Span span;
  };

  static constexpr bool fits(std::size_t size, std::size_t offset) {
    return size < 255 && offset < std::size_t{1} << (32 - flagBits);
  }

  constexpr Token() = default;
  /// Makes a token that fits(), and stands at `offset` just as `start` spells it.
  Token(TokenKind kind, std::uint32_t tag, const char *start, std::size_t offset)
      : data_(start), tag_(tag),
        place_(static_cast<std::uint32_t>(offset << flagBits) + static_cast<std::uint32_t>(kind)) {}
  /// `spelling` must outlive it.
  Token(TokenKind kind, const Spelling &spelling)
      : data_(&spelling), tag_(tagOf(spelling.text)),
        place_(static_cast<std::uint32_t>(kind) | hasSpelling) {}

  [[nodiscard]] TokenKind kind() const { return static_cast<TokenKind>(place_ % hasSpelling); }
  /// Without line splices.
  [[nodiscard, gnu::always_inline]] llvm::StringRef text() const {
    if ((place_ & hasSpelling) != 0) [[unlikely]]
      return static_cast<const Spelling *>(data_)->text;
    return {static_cast<const char *>(data_), tag_ >> 24U};
  }
  [[nodiscard, gnu::always_inline]] Span span() const {
    if ((place_ & hasSpelling) != 0) [[unlikely]]
      return static_cast<const Spelling *>(data_)->span;
    return {place_ >> flagBits, (place_ >> flagBits) + (tag_ >> 24U)};
  }

  // Inlined and unrolled, a comparison with a literal is one of two integers, and nearly always
  // fails. Testing the size first was mispredicted for every other token.
  [[nodiscard, gnu::always_inline]] bool is(std::string_view spelling) const {
    return tag_ == tagOf(spelling) &&
           (spelling.size() <= 3 || std::string_view(text()) == spelling);
  }
  [[nodiscard, gnu::always_inline]] bool
  isOneOf(std::initializer_list<std::string_view> spellings) const {
    bool isFound = false;
#pragma GCC unroll 20
    for (const std::string_view spelling : spellings)
      isFound = isFound || is(spelling);
    return isFound;
  }
  /// Each prefix has three characters at most.
  [[nodiscard, gnu::always_inline]] bool
  startsWithOneOf(std::initializer_list<std::string_view> prefixes) const {
    bool isFound = false;
#pragma GCC unroll 20
    for (const std::string_view prefix : prefixes)
      isFound = isFound || ((tag_ ^ tagOf(prefix)) & ((1U << (8 * prefix.size())) - 1)) == 0;
    return isFound;
  }
  [[nodiscard]] bool isIdentifier() const {
    return (place_ & static_cast<std::uint32_t>(TokenKind::Identifier)) != 0;
  }
  [[nodiscard]] std::uint32_t tag() const { return tag_; }

private:
  /// Above the kind's bits.
  static constexpr std::uint32_t hasSpelling = 16;
  static constexpr unsigned flagBits = 5;

  /// The first character, or a Spelling.
  const void *data_ = nullptr;
  std::uint32_t tag_ = 0;
  /// The offset, and below it the flags.
  std::uint32_t place_ = 0;
};

inline int bracketStep(const Token &token) {
  static constexpr auto steps = [] {
    std::array<std::int8_t, 128> table{};
    for (std::size_t c = 0; c < table.size(); ++c)
      table[c] = bracketStep(static_cast<char>(c));
    return table;
  }();
  // Without its size, the tag of one character is that character.
  return steps[std::min<std::size_t>(token.tag() ^ (1U << 24U), steps.size() - 1)];
}

/// A place in a run of tokens. Beyond either end lie empty tokens, so looking around is safe.
class Cursor {
public:
  Cursor(llvm::ArrayRef<Token> run, std::size_t index)
      : run_(run), index_(static_cast<std::ptrdiff_t>(index)) {}

  /// `token` is one of the run's.
  Cursor(llvm::ArrayRef<Token> run, const Token &token) : run_(run), index_(&token - run.data()) {}

  [[nodiscard]] const Token &operator[](std::ptrdiff_t distance) const {
    const auto at = static_cast<std::size_t>(index_ + distance);
    return at < run_.size() ? run_.begin()[at] : none;
  }
  const Token &operator*() const { return (*this)[0]; }
  const Token *operator->() const { return &(*this)[0]; }

  [[nodiscard]] llvm::ArrayRef<Token> run() const { return run_; }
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

/// What a string literal holds. Escapes of white space are kept as such; others stand for their
/// last character.
std::string literalText(const Token &literal);

} // namespace musaport
