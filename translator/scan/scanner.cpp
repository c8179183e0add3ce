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

constexpr int keptOfTable = 256;

[[noreturn, gnu::noinline]] void refuseBrackets() {
  throw LimitError("nests brackets more than " + std::to_string(deepestBrackets) + " deep");
}

/// Leaves no call that takes the token's address, so that it can stay in registers.
[[gnu::always_inline]] inline void append(TokenList &list, Token token) {
  if (list.size() >= list.capacity()) [[unlikely]]
    list.reserve(list.size() + 1);
  if (list.size() >= list.capacity())
    __builtin_unreachable();
  list.emplace_back(token);
}

struct Counts {
  int brackets = 0;
  /// A table inside them may be a macro's arguments, and so keeps its tokens.
  int parentheses = 0;
  /// Of code tokens.
  int sinceName = 0;

  void addBracket(const CharTraits &first) {
    parentheses = std::max(parentheses + first.parenthesisStep, 0);
    brackets = std::max(brackets + first.bracketStep, 0);
    if (brackets > deepestBrackets)
      refuseBrackets();
  }
};

class Scanner {
public:
  explicit Scanner(llvm::StringRef text)
      : text_(text), lexer_({}, languageOptions(), text.begin(), text.begin(), text.end()) {
    lexer_.SetCommentRetentionState(true);
  }

  ScannedFile run() && {
    constexpr std::size_t bytesPerToken = 5;
    file_.code.reserve(text_.size() / bytesPerToken);
    file_.directiveTokens.reserve(text_.size() / bytesPerToken / 4);
    while (readNext())
      ;
    // Their tokens have moved as the vector grew.
    llvm::ArrayRef<Token> rest = file_.directiveTokens;
    for (Directive &directive : file_.directives) {
      directive.tokens = rest.take_front(directive.tokens.size());
      rest = rest.drop_front(directive.tokens.size());
    }
    return std::move(file_);
  }

private:
  /// False at the end of the text.
  bool readNext() {
    while (isOf(text_.data()[at_], Space)) {
      startsLine_ |= text_[at_] == '\n' || text_[at_] == '\r';
      if (text_.data()[++at_] == ' ')
        at_ = skipWhile(text_, at_, [](auto c) { return c == ' '; });
    }
    if (at_ == text_.size())
      return false;
    directive_ = startsLine_ ? nullptr : directive_;
    const std::size_t start = at_;
    if (const char first = text_[start]; first == '/' || first == '"' || first == '#')
      readWithoutClang();
    else if (directive_ != nullptr)
      readPlainDirective();
    else
      readPlainCode();
    return at_ != start || readWithClang();
  }

  [[gnu::flatten, gnu::noinline]] void readPlainCode() {
    // A copy can stay in registers.
    Counts counts = counts_;
    const std::size_t end =
        readPlainTokens<false>(text_, at_, [&](const Token &token, const CharTraits &first) {
          counts.addBracket(first);
          counts.sinceName = (counts.sinceName + 1) & first.unlessLetter;
          append(file_.code, token);
          return counts.sinceName < keptOfTable || !startsTable(token, counts);
        });
    startsLine_ &= end == at_;
    at_ = end;
    counts_ = counts;
    skipAnyTable();
  }

  [[gnu::flatten, gnu::noinline]] void readPlainDirective() {
    readPlainTokens<true>(text_, at_, [&](const Token &token, const CharTraits &first) {
      counts_.addBracket(first);
      at_ = token.span.end;
      addToDirective(token);
      return at_ == token.span.end;
    });
  }

  void readWithoutClang() {
    if (const std::size_t end = endOfPlainComment(text_, at_))
      file_.comments.push_back({std::exchange(at_, end), end});
    else if (const std::size_t close = endOfPlainString(text_, at_))
      add({TokenKind::String, text_.slice(at_, close), {at_, close}});
    else if (startsLine_ && text_[at_] == '#' && isOf(text_.data()[at_ + 1], Letter | Space))
      openDirective({at_, at_ + 1});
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
    if (raw.is(clang::tok::comment))
      file_.comments.push_back(span);
    else if (startsLine_ && raw.is(clang::tok::hash))
      openDirective(span);
    else
      add(makeToken(raw, span));
    return true;
  }

  void openDirective(Span hash) {
    directive_ = &file_.directives.emplace_back(Directive{.span = hash});
    startsLine_ = false;
    at_ = hash.end;
  }

  void add(const Token &token) {
    directive_ = std::exchange(startsLine_, false) ? nullptr : directive_;
    at_ = token.span.end;
    counts_.addBracket(traitsOf(*token.text.data()));
    if (directive_ != nullptr) {
      addToDirective(token);
      return;
    }
    counts_.sinceName = token.isIdentifier() ? 0 : counts_.sinceName + 1;
    append(file_.code, token);
    skipAnyTable();
  }

  [[nodiscard]] bool startsTable(const Token &last, const Counts &counts) const {
    return last.is(",") && counts.parentheses == 0 && last.span.end >= tableEnd_;
  }

  void skipAnyTable() {
    if (counts_.sinceName < keptOfTable || file_.code.back().span.end != at_ ||
        !startsTable(file_.code.back(), counts_))
      return;
    const NumberTable table = findNumberTable(text_, at_);
    at_ = table.lastComma;
    tableEnd_ = table.end;
  }

  /// Each branch starts from the brackets that were open before its conditional.
  [[gnu::noinline]] void countConditional(const Directive &directive) {
    if (directive.opensConditional())
      conditionals_.push_back(counts_.brackets);
    else if (directive.startsNextBranch() && !conditionals_.empty())
      counts_.brackets = conditionals_.back();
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

  [[gnu::noinline]] void removeSplices(Token &token) {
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
    if ((token.is("<") || token.kind == TokenKind::String) && expectsHeaderName(*directive_))
      readHeaderName(token);
    directive_->span.end = token.span.end;
    if (directive_->name.empty()) {
      directive_->name = token.text;
      countConditional(*directive_);
    } else if (directive_->tokens.size() > 1 || !holdsProse(*directive_)) {
      append(file_.directiveTokens, token);
      directive_->tokens =
          llvm::ArrayRef(file_.directiveTokens).take_back(directive_->tokens.size() + 1);
    }
  }

  /// The raw lexer splits `<a/b.h>`, and would take the `//` in `<a//b.h>` for a comment.
  [[gnu::noinline]] void readHeaderName(Token &token) {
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
  Counts counts_;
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
