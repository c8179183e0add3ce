#pragma once

#include "base/span.h"
#include "base/tag.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <string>

namespace musaport {

/// A bit each, so that they can be counted without a branch.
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

struct Token {
  /// What its first character decides.
  struct Lead {
    TokenKind kind = TokenKind::Other;
    std::int8_t bracketStep = 0;
  };

  constexpr Token() = default;
  Token(Lead lead, std::uint32_t ofTag, llvm::StringRef spelling, Span place)
      : kind(lead.kind), bracketStep_(lead.bracketStep), tag_(ofTag), text(spelling), span(place) {}
  Token(TokenKind ofKind, llvm::StringRef spelling, Span place)
      : Token(ofKind == TokenKind::Other && spelling.size() == 1 ? leadOfMark(spelling.front())
                                                                 : Lead{ofKind},
              tagOf(spelling), spelling, place) {}

  static constexpr Lead leadOfMark(char c) {
    return {c == ';' || c == '{' || c == '}' ? TokenKind::Separator : TokenKind::Other,
            static_cast<std::int8_t>(static_cast<int>(c == '(' || c == '[' || c == '{') -
                                     static_cast<int>(c == ')' || c == ']' || c == '}'))};
  }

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
  /// Each prefix has three characters at most.
  [[nodiscard, gnu::always_inline]] bool
  startsWithOneOf(std::initializer_list<std::string_view> prefixes) const {
    bool isFound = false;
#pragma GCC unroll 20
    for (const std::string_view prefix : prefixes)
      isFound = isFound || ((tag_ ^ tagOf(prefix)) & ((1U << (8 * prefix.size())) - 1)) == 0;
    return isFound;
  }
  [[nodiscard]] bool isIdentifier() const { return kind == TokenKind::Identifier; }
  [[nodiscard]] std::uint32_t tag() const { return tag_; }

  /// 1 for an opening bracket of any kind, -1 for a closing one, or else 0.
  friend int bracketStep(const Token &token) { return token.bracketStep_; }

  TokenKind kind = TokenKind::Other;

private:
  std::int8_t bracketStep_ = 0;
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

  /// `token` is one of the run's.
  Cursor(llvm::ArrayRef<Token> run, const Token &token) : run_(run), index_(&token - run.data()) {}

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

/// The index of the bracket that closes the one at `open`, or the size of the run.
std::size_t findClosing(llvm::ArrayRef<Token> run, std::size_t open);

/// The start of `a[i].b()->c`, counted from the cursor on its last name.
std::ptrdiff_t startOfOperand(const Cursor &at);

/// What a string literal holds. Escapes of white space are kept as such; others stand for their
/// last character.
std::string literalText(const Token &literal);

} // namespace musaport
