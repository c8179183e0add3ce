#pragma once

// Scanning turns a file into tokens with Clang's raw lexer, which runs no preprocessor. So the
// tokens of every #if branch are there, and macros are as they are written. The result keeps the
// code apart from the directives and the comments. A Token (token.h) knows its place in the file,
// and a Cursor looks at a token's neighbours.

#include "base/source_text.h"
#include "lex/token.h"

#include <list>
#include <string>
#include <vector>

namespace musaport {

struct Directive {
  /// "define", "if" and so on.
  llvm::StringRef name;
  /// What follows the name. Empty for directives that hold prose, such as #error.
  llvm::ArrayRef<Token> tokens;
  Span span;

  [[nodiscard]] bool opensConditional() const { return name.starts_with("if"); }
  [[nodiscard]] bool startsNextBranch() const { return name.starts_with("el"); }
  [[nodiscard]] bool isInclude() const { return name.starts_with("include") || name == "import"; }
  /// The `<path>` or `"path"` of an include. Null for other directives, and for `#include MACRO`.
  [[nodiscard]] const Token *includedHeader() const {
    return isInclude() && !tokens.empty() && tokens[0].kind() == TokenKind::HeaderName
               ? tokens.data()
               : nullptr;
  }
  /// Whether the name at `at`, one of this directive's tokens, is only tested for being defined.
  [[nodiscard]] bool testsDefinedness(const Cursor &at) const;
};

/// The tokens of every preprocessor branch. They point into the SourceText.
struct ScannedFile {
  ScannedFile() = default;
  ScannedFile(ScannedFile &&) noexcept = default;

  /// What stands outside directives, as one run. A long table of plain numbers is cut short.
  llvm::ArrayRef<Token> code;
  /// The indexes of the code's identifiers and separators. Most passes need no other tokens.
  llvm::ArrayRef<std::uint32_t> names;
  llvm::ArrayRef<std::uint32_t> separators;
  /// The tokens of all directives.
  llvm::ArrayRef<Token> directiveTokens;
  std::vector<Directive> directives;
  std::vector<Span> comments;

  /// What the lists above point to.
  struct Storage {
    std::vector<Token> code;
    std::vector<Token> directiveTokens;
    std::vector<std::uint32_t> names;
    std::vector<std::uint32_t> separators;
    std::list<Token::Spelling> spellings;
    /// The text of tokens that have line splices.
    std::list<std::string> joinedSpellings;
  } storage;

  /// The directive that holds an offset, or null.
  [[nodiscard]] const Directive *directiveAt(std::size_t offset) const {
    const auto found = std::ranges::upper_bound(
        directives, offset, {}, [](const Directive &each) { return each.span.end; });
    return found != directives.end() && found->span.contains(offset) ? &*found : nullptr;
  }

  /// Whether the first two directives are an #ifndef and a #define.
  [[nodiscard]] bool hasIncludeGuard() const {
    return directives.size() > 1 && directives[0].name == "ifndef" &&
           directives[1].name == "define";
  }

  void dropCode(llvm::function_ref<bool(const Token &)> isDropped);

  /// Visits the identifiers that `isWanted`, of the code and then of the directives. The directive
  /// is null for code.
  template <typename IsWanted, typename Visit>
  void forEachName(const IsWanted &isWanted, const Visit &visit) const {
    const llvm::ArrayRef<Token> run = code;
    for (const std::uint32_t index : names)
      if (isWanted(run.data()[index])) [[unlikely]]
        visit(Cursor(run, index), static_cast<const Directive *>(nullptr));
    for (const Directive &directive : directives)
      for (const Token &token : directive.tokens)
        if (isWanted(token) && token.isIdentifier())
          visit(Cursor(directive.tokens, token), &directive);
  }
  /// The same for tokens of every kind.
  template <typename IsWanted, typename Visit>
  void forEachToken(const IsWanted &isWanted, const Visit &visit) const {
    const auto search = [&](llvm::ArrayRef<Token> run, const Directive *directive) {
      for (const Token &token : run)
        if (isWanted(token))
          visit(Cursor(run, token), directive);
    };
    search(code, nullptr);
    for (const Directive &directive : directives)
      search(directive.tokens, &directive);
  }
  template <typename Visit>
  void forEachToken(const Visit &visit) const {
    forEachToken([](const Token &) { return true; }, visit);
  }
};

/// Visits the directives and the code tokens in the order of the text.
template <typename OnDirective, typename OnToken>
void forEachInOrder(const ScannedFile &file, const OnDirective &onDirective,
                    const OnToken &onToken) {
  Cursor at(file.code, 0);
  for (auto next = file.directives.begin();; onDirective(*next++)) {
    const std::size_t end = next != file.directives.end() ? next->span.begin : SIZE_MAX;
    for (; !at.atEnd() && at->span().begin < end; at.advance())
      onToken(at);
    if (next == file.directives.end())
      return;
  }
}

/// Throws LimitError.
ScannedFile scan(const SourceText &source);

/// A text together with the tokens that point into it. A binary file has none.
struct ScannedSource {
  /// Throws LimitError.
  explicit ScannedSource(SourceText source)
      : text(std::move(source)), tokens(text.isBinary() ? ScannedFile() : scan(text)) {}
  ScannedSource(const ScannedSource &) = delete;
  ScannedSource &operator=(const ScannedSource &) = delete;

  SourceText text;
  ScannedFile tokens;
};

} // namespace musaport
