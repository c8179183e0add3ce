#include "scan/scanner.h"

#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/TargetParser/Triple.h"

namespace musaport {
namespace {

const clang::LangOptions &languageOptions() {
  static const clang::LangOptions options = [] {
    clang::LangOptions result;
    std::vector<std::string> unusedIncludes;
    clang::LangOptions::setLangDefaults(result, clang::Language::CUDA, llvm::Triple(),
                                        unusedIncludes, clang::LangStandard::lang_gnucxx20);
    result.DollarIdents = 1;
    return result;
  }();
  return options;
}

/// The length of the line splice that `text` starts with, or 0.
std::size_t spliceSize(llvm::StringRef text) {
  if (!text.starts_with("\\"))
    return 0;
  llvm::StringRef rest = text.drop_front().ltrim(" \t\v\f");
  if (!rest.consume_front("\r\n") && !rest.consume_front("\n") && !rest.consume_front("\r"))
    return 0;
  return text.size() - rest.size();
}

bool holdsProse(const Directive &directive) {
  if (directive.name == "pragma")
    return !directive.tokens.empty() &&
           directive.tokens[0].isOneOf({"region", "endregion", "mark"});
  return directive.name == "error" || directive.name == "warning";
}

bool expectsHeaderName(const Directive &directive) {
  const Cursor next(directive.tokens, directive.tokens.size());
  return (directive.isInclude() && directive.tokens.empty()) ||
         (next[-1].is("(") && next[-2].text.starts_with("__has_include"));
}

class Scanner {
public:
  explicit Scanner(llvm::StringRef text)
      : text_(text), lexer_({}, languageOptions(), text.begin(), text.begin(), text.end()) {
    lexer_.SetCommentRetentionState(true);
  }

  ScannedFile run() && {
    clang::Token raw{};
    bool startsLine = true;
    for (lexer_.LexFromRawLexer(raw); raw.isNot(clang::tok::eof); lexer_.LexFromRawLexer(raw)) {
      const std::size_t end = lexer_.getCurrentBufferOffset();
      const Span span{end - raw.getLength(), end};
      // A comment may stand before the '#' of a directive.
      startsLine = startsLine || raw.isAtStartOfLine();
      if (raw.is(clang::tok::comment)) {
        file_.comments.push_back(span);
        continue;
      }
      if (startsLine)
        directive_ = nullptr;
      if (startsLine && raw.is(clang::tok::hash))
        directive_ = &file_.directives.emplace_back(Directive{.span = span});
      else if (directive_ != nullptr)
        addToDirective(makeToken(raw, span));
      else
        file_.code.push_back(makeToken(raw, span));
      startsLine = false;
    }
    return std::move(file_);
  }

private:
  Token makeToken(const clang::Token &raw, Span span) {
    Token token{.text = text_.slice(span.begin, span.end), .span = span};
    if (raw.is(clang::tok::raw_identifier))
      token.kind = TokenKind::Identifier;
    else if (clang::tok::isStringLiteral(raw.getKind()))
      token.kind = TokenKind::String;
    if (raw.needsCleaning())
      removeSplices(token);
    return token;
  }

  void removeSplices(Token &token) {
    std::string &joined = file_.joinedSpellings.emplace_back();
    for (llvm::StringRef rest = token.text; !rest.empty();) {
      const std::size_t splice = spliceSize(rest);
      if (splice == 0)
        joined += rest.front();
      else if (joined.empty())
        token.span.begin += splice;
      rest = rest.drop_front(std::max<std::size_t>(splice, 1));
    }
    token.text = joined;
  }

  void addToDirective(Token token) {
    if (expectsHeaderName(*directive_))
      readHeaderName(token);
    directive_->span.end = token.span.end;
    if (directive_->name.empty())
      directive_->name = token.text;
    else if (!holdsProse(*directive_))
      directive_->tokens.push_back(token);
  }

  /// The raw lexer splits `<a/b.h>`, and would take the `//` in `<a//b.h>` for a comment.
  void readHeaderName(Token &token) {
    if (token.is("<")) {
      std::size_t close = token.span.end;
      while (close < text_.size() && !llvm::StringRef(">\r\n").contains(text_[close]))
        close += std::max<std::size_t>(spliceSize(text_.drop_front(close)), 1);
      if (close == text_.size() || text_[close] != '>')
        return;
      token.span.end = close + 1;
      token.text = text_.slice(token.span.begin, token.span.end);
      removeSplices(token);
      lexer_.seek(static_cast<unsigned>(token.span.end), /*IsAtStartOfLine=*/false);
    } else if (token.kind != TokenKind::String || !token.text.starts_with("\"") ||
               !token.text.ends_with("\"")) {
      return;
    }
    token.kind = TokenKind::HeaderName;
  }

  llvm::StringRef text_;
  clang::Lexer lexer_;
  ScannedFile file_;
  Directive *directive_ = nullptr;
};

} // namespace

bool Directive::testsDefinedness(const Cursor &at) const {
  return name.ends_with("def") || at[-1].is("defined") || (at[-1].is("(") && at[-2].is("defined"));
}

ScannedFile scan(const SourceText &source) {
  return Scanner(source.view()).run();
}

} // namespace musaport
