#include "scan/scanner.h"

#include "base/limits.h"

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

enum CharClass : std::uint8_t { Letter, Digit, Blank, LineEnd, Bracket, Operator, Rest };

constexpr auto charClasses = [] {
  std::array<CharClass, 256> classes{};
  classes.fill(Rest);
  const auto set = [&](std::string_view characters, CharClass value) {
    for (const char c : characters)
      classes[static_cast<unsigned char>(c)] = value;
  };
  set("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_", Letter);
  set("0123456789", Digit);
  set(" \t\v\f", Blank);
  set("\r\n", LineEnd);
  set("()[]{};,", Bracket);
  // Each is a whole token unless another mark follows.
  set("=+-*&|<>!^~:", Operator);
  return classes;
}();

class Scanner {
public:
  explicit Scanner(llvm::StringRef text)
      : text_(text), lexer_({}, languageOptions(), text.begin(), text.begin(), text.end()) {
    lexer_.SetCommentRetentionState(true);
  }

  ScannedFile run() && {
    constexpr std::size_t bytesPerToken = 5;
    file_.code.reserve(text_.size() / bytesPerToken);
    for (skipSpace(); at_ < text_.size(); skipSpace()) {
      if (const std::size_t size = sizeOfPlainToken(); size > 0) {
        const TokenKind kind = classOf(at_) == Letter ? TokenKind::Identifier : TokenKind::Other;
        at_ += size;
        add({kind, {text_.data() + at_ - size, size}, {at_ - size, at_}});
      } else if (!readWithClang()) {
        break;
      }
    }
    return std::move(file_);
  }

private:
  [[nodiscard]] CharClass classOf(std::size_t offset) const {
    return charClasses[static_cast<unsigned char>(text_.data()[offset])];
  }

  void skipSpace() {
    std::size_t at = at_;
    for (CharClass found = classOf(at); found == Blank || found == LineEnd; found = classOf(++at))
      startsLine_ |= found == LineEnd;
    at_ = at;
  }

  /// Most tokens are plain names, integers or single marks, which are much cheaper to read here.
  /// 0 leaves the token to Clang.
  [[nodiscard]] std::size_t sizeOfPlainToken() const {
    const CharClass first = classOf(at_);
    if (first == Bracket)
      return 1;
    if (first == Operator)
      return classOf(at_ + 1) <= Bracket ? 1 : 0;
    if (first > Digit)
      return 0;
    std::size_t end = at_ + 1;
    while (classOf(end) <= Digit)
      ++end;
    // A quote, a splice, a '$', or for a number a point or a sign, can continue it.
    const char next = text_.data()[end];
    const bool goesOn = next == '"' || next == '$' || next == '\'' || next == '\\' ||
                        (first == Digit && (next == '.' || next == '+' || next == '-'));
    return goesOn ? 0 : end - at_;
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
      add(makeToken(raw, span));
    }
    return true;
  }

  [[gnu::always_inline]] void add(const Token &token) {
    if (std::exchange(startsLine_, false))
      directive_ = nullptr;
    if (classOf(token.span.begin) == Bracket)
      countBracket(token);
    if (directive_ != nullptr)
      addToDirective(token);
    else
      addToCode(token);
  }

  [[gnu::always_inline]] void addToCode(const Token &token) {
    // Field by field: a copy of the whole would wait for the stores that made it.
    Token &added = file_.code.emplace_back();
    added.kind = token.kind;
    added.text = token.text;
    added.span = token.span;
  }

  [[gnu::always_inline]] void countBracket(const Token &token) {
    brackets_ = std::max(brackets_ + bracketStep(token), 0);
    if (brackets_ > deepestBrackets)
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
    if (directive_->name.empty()) {
      directive_->name = token.text;
      countConditional(*directive_);
    } else if (!holdsProse(*directive_)) {
      directive_->tokens.reserve(4);
      directive_->tokens.push_back(token);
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
      token.span.end = close + 1;
      token.text = text_.slice(token.span.begin, token.span.end);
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
