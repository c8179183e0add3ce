#include "scan/scanner.h"

#include "base/limits.h"
#include "scan/plain_tokens.h"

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
  return (directive.tokens.empty() && directive.isInclude()) ||
         (next[-1].is("(") && next[-2].text.starts_with("__has_include"));
}

class Scanner {
public:
  explicit Scanner(llvm::StringRef text)
      : text_(text), lexer_({}, languageOptions(), text.begin(), text.begin(), text.end()) {
    lexer_.SetCommentRetentionState(true);
  }

  ScannedFile run() && {
    constexpr std::size_t bytesPerToken = 5;
    file_.code.reserve(text_.size() / bytesPerToken);
    do
      readPlainTokens();
    while (at_ < text_.size() && readWithClang());
    // Their tokens have moved as the vector grew.
    llvm::ArrayRef<Token> rest = file_.directiveTokens;
    for (Directive &directive : file_.directives) {
      directive.tokens = rest.take_front(directive.tokens.size());
      rest = rest.drop_front(directive.tokens.size());
    }
    return std::move(file_);
  }

private:
  /// Most tokens are plain names, integers or marks, which are much cheaper to read without Clang.
  void readPlainTokens() {
    const llvm::StringRef text = text_;
    std::size_t at = at_;
    for (;;) {
      at += text.data()[at] == ' ' ? 1 : 0;
      for (; isSpace(classOf(text.data()[at])); at = skipSpaces(text, at + 1))
        startsLine_ |= classOf(text.data()[at]) == CharClass::LineEnd;
      const CharClass first = classOf(text.data()[at]);
      const std::size_t size = sizeOfPlainToken(text, at, first);
      if (size == 0)
        break;
      const TokenKind kind = first == CharClass::Letter ? TokenKind::Identifier : TokenKind::Other;
      const Token token(kind, {text.data() + at, size}, {at, at + size});
      at_ = at += size;
      if (!add(token, first))
        at = at_;
    }
    at_ = at;
  }

  /// False at the end of the text.
  bool readWithClang() {
    clang::Token raw{};
    lexer_.seek(static_cast<unsigned>(at_), /*IsAtStartOfLine=*/false);
    lexer_.LexFromRawLexer(raw);
    if (raw.is(clang::tok::eof))
      return false;
    at_ = lexer_.getCurrentBufferOffset();
    const Span span{at_ - raw.getLength(), at_};
    // A comment may stand before the '#' of a directive.
    startsLine_ |= raw.isAtStartOfLine();
    if (raw.is(clang::tok::comment)) {
      file_.comments.push_back(span);
    } else if (startsLine_ && raw.is(clang::tok::hash)) {
      directive_ = &file_.directives.emplace_back(Directive{.span = span});
      startsLine_ = false;
    } else {
      add(makeToken(raw, span), classOf(text_[span.begin]));
    }
    return true;
  }

  /// False if it has read on, past the token.
  [[gnu::always_inline]] bool add(const Token &token, CharClass first) {
    directive_ = std::exchange(startsLine_, false) ? nullptr : directive_;
    if (first == CharClass::Bracket)
      countBracket(token);
    if (directive_ != nullptr) {
      addToDirective(token);
      return false;
    }
    // A copy of the whole would wait for the stores that made it.
    file_.code.emplace_back(token.kind, token.text, token.span);
    constexpr std::size_t keptOfTable = 256;
    sinceName_ = token.isIdentifier() ? 0 : sinceName_ + 1;
    if (sinceName_ < keptOfTable || !token.is(",") || parentheses_ > 0 || at_ < tableEnd_)
      return true;
    const NumberTable table = findNumberTable(text_, at_);
    at_ = table.lastComma;
    tableEnd_ = table.end;
    return false;
  }

  [[gnu::always_inline]] void countBracket(const Token &token) {
    parentheses_ = std::max(
        parentheses_ + static_cast<int>(token.is("(")) - static_cast<int>(token.is(")")), 0);
    brackets_ = std::max(brackets_ + bracketStep(token), 0);
    if (brackets_ > deepestBrackets)
      refuseBrackets();
  }

  [[noreturn]] static void refuseBrackets() {
    throw LimitError("nests brackets more than " + std::to_string(deepestBrackets) + " deep");
  }

  /// Each branch starts from the brackets that were open before its conditional.
  void countConditional(const Directive &directive) {
    if (directive.opensConditional())
      conditionals_.push_back(brackets_);
    else if (directive.startsNextBranch() && !conditionals_.empty())
      brackets_ = conditionals_.back();
    else if (directive.name == "endif" && !conditionals_.empty())
      conditionals_.pop_back();
    if (conditionals_.size() > deepestConditionals)
      throw LimitError("nests conditionals more than " + std::to_string(deepestConditionals) +
                       " deep");
  }

  Token makeToken(const clang::Token &raw, Span span) {
    Token token(TokenKind::Other, text_.slice(span.begin, span.end), span);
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
    token = {token.kind, joined, token.span};
  }

  void addToDirective(Token token) {
    if (expectsHeaderName(*directive_))
      readHeaderName(token);
    directive_->span.end = token.span.end;
    if (directive_->name.empty()) {
      directive_->name = token.text;
      countConditional(*directive_);
    } else if (!holdsProse(*directive_)) {
      file_.directiveTokens.push_back(token);
      directive_->tokens =
          llvm::ArrayRef(file_.directiveTokens).take_back(directive_->tokens.size() + 1);
    }
  }

  /// The raw lexer splits `<a/b.h>`, and would take the `//` in `<a//b.h>` for a comment.
  void readHeaderName(Token &token) {
    if (token.is("<")) {
      std::size_t close = token.span.end;
      while (close < text_.size() && !llvm::StringRef(">\r\n").contains(text_[close]))
        close += std::max<std::size_t>(spliceSize(text_.drop_front(close)), 1);
      if (close == text_.size() || text_[close] != '>')
        return;
      token = {token.kind, text_.slice(token.span.begin, close + 1), {token.span.begin, close + 1}};
      if (token.text.contains('\\'))
        removeSplices(token);
      at_ = token.span.end;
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
  std::size_t at_ = 0;
  bool startsLine_ = true;
  int brackets_ = 0;
  /// A table inside them may be a macro's arguments, and so keeps its tokens.
  int parentheses_ = 0;
  std::size_t sinceName_ = 0;
  std::size_t tableEnd_ = 0;
  std::vector<int> conditionals_;
};

} // namespace

bool Directive::testsDefinedness(const Cursor &at) const {
  return name.ends_with("def") || at[-1].is("defined") || (at[-1].is("(") && at[-2].is("defined"));
}

ScannedFile scan(const SourceText &source) {
  return Scanner(source.view()).run();
}

} // namespace musaport
