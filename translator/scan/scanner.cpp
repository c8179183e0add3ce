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
         (next[-1].is("(") && next[-2].text().starts_with("__has_include"));
}

TokenKind kindOf(const clang::Token &raw) {
  if (raw.is(clang::tok::raw_identifier))
    return TokenKind::Identifier;
  return clang::tok::isStringLiteral(raw.getKind()) ? TokenKind::String : TokenKind::Other;
}

constexpr std::size_t keptOfTable = 256;

void listNamesAndSeparators(ScannedFile &file) {
  FillList<std::uint32_t> &names = file.storage.names;
  FillList<std::uint32_t> &separators = file.storage.separators;
  file.code = file.storage.code.items();
  names.endAt(names.begin());
  separators.endAt(separators.begin());
  std::uint32_t *name = names.roomFor(file.code.size());
  std::uint32_t *separator = separators.roomFor(file.code.size());
  std::uint32_t index = 0;
  // Without a branch, which would be mispredicted.
#pragma GCC unroll 4
  for (const Token &token : file.code) {
    const auto kind = static_cast<std::size_t>(token.kind());
    *name = *separator = index++;
    name += kind & 1U;
    separator += (kind >> 1U) & 1U;
  }
  names.endAt(name);
  separators.endAt(separator);
  file.names = names.items();
  file.separators = separators.items();
}

class Scanner {
public:
  explicit Scanner(llvm::StringRef text)
      : text_(text), lexer_({}, languageOptions(), text.begin(), text.begin(), text.end()) {
    lexer_.SetCommentRetentionState(true);
  }

  ScannedFile run() && {
    constexpr std::size_t bytesPerToken = 5;
    std::ignore = code_.roomFor(text_.size() / bytesPerToken);
    std::ignore = directiveTokens_.roomFor(text_.size() / bytesPerToken / 4);
    constexpr std::size_t bytesPerComment = 256;
    file_.comments.reserve(text_.size() / bytesPerComment);
    file_.directives.reserve(text_.size() / bytesPerComment);
    while (readNext())
      ;
    listNamesAndSeparators(file_);
    // Their tokens have moved as the list grew.
    llvm::ArrayRef<Token> rest = file_.directiveTokens = directiveTokens_.items();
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
    if (!readWithoutClang() && hasWindow(text_, at_) && !isOf(text_[at_], Quote | Unusual)) {
      if (directive_ != nullptr)
        readPlainDirective();
      else if (code_.items().size() < nextTableTest_)
        readPlainCode();
    }
    const bool goesOn = at_ != start || readWithClang();
    if (code_.items().size() >= nextTableTest_)
      skipAnyTable();
    return goesOn;
  }

  MUSAPORT_HOT_LOOP void readPlainCode() {
    const std::size_t before = code_.items().size();
    // A copy can stay in a register.
    int brackets = brackets_;
    for (std::size_t base = at_; hasWindow(text_, base) && code_.items().size() < nextTableTest_;) {
      const TokenEdges edges = findTokenEdges(classify_(text_.data() + base));
      Token *out = code_.roomFor(CharacterWindow::size);
      const bool tookAll =
          addPlainTokens(text_.begin(), base, edges.firsts, edges.lasts, brackets, out);
      code_.endAt(out);
      if (!tookAll || edges.size == 0)
        break;
      base += edges.size;
    }
    brackets_ = brackets;
    if (code_.items().size() > before) {
      startsLine_ = false;
      at_ = code_.items().back().span().end;
    }
  }

  MUSAPORT_HOT_LOOP void readPlainDirective() {
    const TokenEdges edges = findTokenEdges(classify_(text_.data() + at_));
    Token *const first = directiveTokens_.roomFor(CharacterWindow::size);
    // Making room may have moved the tokens that it has.
    extendDirective(0);
    Token *out = first;
    int brackets = brackets_;
    addPlainTokens(text_.begin(), at_, edges.firsts & edges.onFirstLine, edges.lasts, brackets,
                   out);
    if (out != first && isOrdinary({first, out})) {
      directiveTokens_.endAt(out);
      extendDirective(static_cast<std::size_t>(out - first));
      at_ = directive_->span.end = out[-1].span().end;
      brackets_ = brackets;
      return;
    }
    // Each is copied before any is written over it.
    for (const Token token : llvm::ArrayRef(first, out)) {
      add(token);
      if (at_ != token.span().end)
        break;
    }
  }

  /// Whether addToDirective() would just add these.
  [[nodiscard]] bool isOrdinary(llvm::ArrayRef<Token> tokens) const {
    return directive_->name == "define" &&
           llvm::none_of(tokens, [](const Token &token) { return token.is("<"); });
  }

  bool readWithoutClang() {
    const char first = text_[at_];
    const std::size_t start = at_;
    if (first == '#' && startsLine_ && isOf(text_.data()[at_ + 1], Letter | Space))
      openDirective({at_, at_ + 1});
    else if (const std::size_t end = first == '/' ? endOfPlainComment(text_, at_) : 0)
      file_.comments.push_back({std::exchange(at_, end), end});
    else if (const std::size_t close = first == '"' ? endOfPlainString(text_, at_) : 0)
      add(makeToken(TokenKind::String, {at_, close}, /*mayHaveSplices=*/false));
    else
      return first == '/' && text_.data()[at_ + 1] == '*';
    return at_ != start;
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
      add(makeToken(kindOf(raw), span, raw.needsCleaning()));
    return true;
  }

  void openDirective(Span hash) {
    directive_ = &file_.directives.emplace_back(Directive{.span = hash});
    startsLine_ = false;
    at_ = hash.end;
    // The commonest by far, whose tokens can then be taken together.
    if (constexpr llvm::StringLiteral define = "define "; text_.substr(at_).starts_with(define)) {
      directive_->name = text_.substr(at_, define.size() - 1);
      directive_->span.end = at_ += directive_->name.size();
    }
  }

  void add(const Token &token) {
    directive_ = std::exchange(startsLine_, false) ? nullptr : directive_;
    at_ = token.span().end;
    brackets_ = std::max(brackets_ + bracketStep(token), 0);
    if (brackets_ > deepestBrackets)
      throw LimitError("nests brackets more than " + std::to_string(deepestBrackets) + " deep");
    if (directive_ != nullptr)
      addToDirective(token);
    else
      code_.append(token);
  }

  /// After many tokens without a name, tokens are read singly until a comma lets a table start.
  [[gnu::noinline]] void skipAnyTable() {
    const llvm::ArrayRef<Token> code = code_.items();
    for (std::size_t i = code.size(); i > testedForNames_; --i) {
      if (code[i - 1].isIdentifier()) {
        nextTableTest_ = i + keptOfTable;
        break;
      }
    }
    testedForNames_ = code.size();
    if (code.size() < nextTableTest_ || !code.back().is(",") || code.back().span().end != at_)
      return;
    for (; countedParentheses_ < code.size(); ++countedParentheses_)
      if (const Token &token = code[countedParentheses_]; token.isOneOf({"(", ")"}))
        parentheses_ = std::max(parentheses_ + bracketStep(token), 0);
    // A table inside them may be a macro's arguments, and so keeps its tokens.
    if (parentheses_ > 0 || at_ < tableEnd_)
      return;
    const NumberTable table = findNumberTable(text_, at_);
    at_ = table.lastComma;
    tableEnd_ = table.end;
  }

  /// Each branch starts from the brackets that were open before its conditional.
  [[gnu::noinline]] void countConditional(const Directive &directive) {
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

  Token makeToken(TokenKind kind, Span span, bool mayHaveSplices) {
    Token::Spelling spelling{text_.slice(span.begin, span.end), span};
    if (mayHaveSplices)
      removeSplices(spelling);
    if (kind == TokenKind::Other && spelling.text.size() == 1)
      kind = kindOfMark(spelling.text.front());
    if (mayHaveSplices || !Token::fits(span.size(), span.begin))
      return {kind, file_.storage.spellings.emplace_back(spelling)};
    return {kind, tagOf(spelling.text), spelling.text.begin(), span.begin};
  }

  [[gnu::noinline]] void removeSplices(Token::Spelling &spelling) {
    std::string &joined = file_.storage.joinedSpellings.emplace_back();
    for (llvm::StringRef rest = spelling.text; !rest.empty();) {
      const std::size_t splice = spliceSize(rest);
      if (splice == 0)
        joined += rest.front();
      else if (joined.empty())
        spelling.span.begin += splice;
      rest = rest.drop_front(std::max<std::size_t>(splice, 1));
    }
    spelling.text = joined;
  }

  void addToDirective(Token token) {
    if ((token.is("<") || token.kind() == TokenKind::String) && expectsHeaderName(*directive_))
      readHeaderName(token);
    directive_->span.end = token.span().end;
    if (directive_->name.empty()) {
      directive_->name = token.text();
      countConditional(*directive_);
    } else if (directive_->tokens.size() > 1 || !holdsProse(*directive_)) {
      directiveTokens_.append(token);
      extendDirective(1);
    }
  }

  void extendDirective(std::size_t count) {
    directive_->tokens = directiveTokens_.items().take_back(directive_->tokens.size() + count);
  }

  /// The raw lexer splits `<a/b.h>`, and would take the `//` in `<a//b.h>` for a comment.
  [[gnu::noinline]] void readHeaderName(Token &token) {
    Span span = token.span();
    if (token.is("<")) {
      while (span.end < text_.size() && !llvm::StringRef(">\r\n").contains(text_[span.end]))
        span.end += std::max<std::size_t>(spliceSize(text_.drop_front(span.end)), 1);
      if (span.end == text_.size() || text_[span.end] != '>')
        return;
      at_ = ++span.end;
    } else if (!token.text().starts_with("\"") || !token.text().ends_with("\"")) {
      return;
    }
    token =
        makeToken(TokenKind::HeaderName, span, text_.slice(span.begin, span.end).contains('\\'));
  }

  llvm::StringRef text_;
  clang::Lexer lexer_;
  WindowClassifier classify_ = chooseClassifier();
  ScannedFile file_;
  FillList<Token> &code_ = file_.storage.code;
  FillList<Token> &directiveTokens_ = file_.storage.directiveTokens;
  Directive *directive_ = nullptr;
  std::size_t at_ = 0;
  bool startsLine_ = true;
  int brackets_ = 0;
  /// These three are counts of code tokens.
  std::size_t nextTableTest_ = keptOfTable;
  std::size_t testedForNames_ = 0;
  std::size_t countedParentheses_ = 0;
  int parentheses_ = 0;
  std::size_t tableEnd_ = 0;
  std::vector<int> conditionals_;
};

} // namespace

bool Directive::testsDefinedness(const Cursor &at) const {
  return name.ends_with("def") || at[-1].is("defined") || (at[-1].is("(") && at[-2].is("defined"));
}

void ScannedFile::dropCode(llvm::function_ref<bool(const Token &)> isDropped) {
  Token *const first = storage.code.begin();
  storage.code.endAt(std::remove_if(first, first + code.size(), isDropped));
  listNamesAndSeparators(*this);
}

ScannedFile scan(const SourceText &source) {
  return Scanner(source.view()).run();
}

} // namespace musaport
