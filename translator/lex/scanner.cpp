#include "lex/scanner.h"

#include "base/limits.h"

#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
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

/// How many tokens without a name are read before the rest of a table of numbers is skipped.
constexpr std::size_t keptOfTable = 256;

/// A run of numbers, signs, commas and braces. Embedded data would cost twenty times its size in
/// tokens, which no pass reads.
struct NumberTable {
  /// Just after the last comma that is in the same braces as the start.
  std::size_t lastComma;
  std::size_t end;
};

/// `start` is just after a comma.
NumberTable findNumberTable(llvm::StringRef text, std::size_t start) {
  constexpr int deepestRow = 8;
  const auto isWordCharacter = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  NumberTable table{start, start};
  for (int depth = 0; table.end < text.size(); ++table.end) {
    const char c = text[table.end];
    depth += static_cast<int>(c == '{') - static_cast<int>(c == '}');
    // A letter may continue a number, but not start a name.
    const bool belongs =
        isWordCharacter(c)
            ? llvm::isDigit(c) || isWordCharacter(text[table.end - 1])
            : llvm::isSpace(c) || llvm::is_contained({',', '.', '+', '-', '{', '}'}, c);
    if (!belongs || depth < 0 || depth > deepestRow)
      break;
    if (c == ',' && depth == 0)
      table.lastComma = table.end + 1;
  }
  return table;
}

void listNamesAndSeparators(ScannedFile &file) {
  std::vector<std::uint32_t> &names = file.storage.names;
  std::vector<std::uint32_t> &separators = file.storage.separators;
  file.code = file.storage.code;
  names.clear();
  names.reserve(file.code.size());
  separators.clear();
  for (std::uint32_t index = 0; index < file.code.size(); ++index) {
    if (file.code[index].isIdentifier())
      names.push_back(index);
    else if (file.code[index].kind() == TokenKind::Separator)
      separators.push_back(index);
  }
  file.names = names;
  file.separators = separators;
}

/// Sorts the tokens of Clang's raw lexer into code, directives and comments.
class Scanner {
public:
  explicit Scanner(llvm::StringRef text)
      : text_(text), lexer_({}, languageOptions(), text.begin(), text.begin(), text.end()) {
    lexer_.SetCommentRetentionState(true);
  }

  ScannedFile run() && {
    constexpr std::size_t bytesPerToken = 5;
    code_.reserve(text_.size() / bytesPerToken);
    directiveTokens_.reserve(text_.size() / bytesPerToken / 4);
    clang::Token raw{};
    for (lexer_.LexFromRawLexer(raw); raw.isNot(clang::tok::eof); lexer_.LexFromRawLexer(raw))
      take(raw);
    listNamesAndSeparators(file_);
    // The directives' tokens have moved as their list grew.
    llvm::ArrayRef<Token> rest = file_.directiveTokens = directiveTokens_;
    for (Directive &directive : file_.directives) {
      directive.tokens = rest.take_front(directive.tokens.size());
      rest = rest.drop_front(directive.tokens.size());
    }
    return std::move(file_);
  }

private:
  void take(const clang::Token &raw) {
    const std::size_t end = lexer_.getCurrentBufferOffset();
    const Span span{end - raw.getLength(), end};
    // A comment may stand before the '#' of a directive.
    startsLine_ |= raw.isAtStartOfLine();
    if (raw.is(clang::tok::comment)) {
      file_.comments.push_back(span);
      return;
    }
    if (std::exchange(startsLine_, false)) {
      directive_ = raw.is(clang::tok::hash)
                       ? &file_.directives.emplace_back(Directive{.span = span})
                       : nullptr;
      if (directive_ != nullptr)
        return;
    }
    add(makeToken(kindOf(raw), span, raw.needsCleaning()));
  }

  void skipTo(std::size_t offset) {
    lexer_.seek(static_cast<unsigned>(offset), /*IsAtStartOfLine=*/false);
  }

  void add(const Token &token) {
    brackets_ = std::max(brackets_ + bracketStep(token), 0);
    if (brackets_ > deepestBrackets)
      throw LimitError("nests brackets more than " + std::to_string(deepestBrackets) + " deep");
    if (directive_ != nullptr) {
      addToDirective(token);
      return;
    }
    code_.push_back(token);
    tokensSinceName_ = token.isIdentifier() ? 0 : tokensSinceName_ + 1;
    if (token.isOneOf({"(", ")"}))
      parentheses_ = std::max(parentheses_ + bracketStep(token), 0);
    // A table in parentheses may be a macro's arguments, and so keeps its tokens.
    if (tokensSinceName_ >= keptOfTable && token.is(",") && parentheses_ == 0 &&
        token.span().end >= tableEnd_) {
      const NumberTable table = findNumberTable(text_, token.span().end);
      skipTo(table.lastComma);
      tableEnd_ = table.end;
    }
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

  [[gnu::always_inline]] Token makeToken(TokenKind kind, Span span, bool mayHaveSplices) {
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
      directiveTokens_.push_back(token);
      directive_->tokens =
          llvm::ArrayRef(directiveTokens_).take_back(directive_->tokens.size() + 1);
    }
  }

  /// The raw lexer splits `<a/b.h>`, and would take the `//` in `<a//b.h>` for a comment.
  void readHeaderName(Token &token) {
    Span span = token.span();
    if (token.is("<")) {
      while (span.end < text_.size() && !llvm::StringRef(">\r\n").contains(text_[span.end]))
        span.end += std::max<std::size_t>(spliceSize(text_.drop_front(span.end)), 1);
      if (span.end == text_.size() || text_[span.end] != '>')
        return;
      skipTo(++span.end);
    } else if (!token.text().starts_with("\"") || !token.text().ends_with("\"")) {
      return;
    }
    token =
        makeToken(TokenKind::HeaderName, span, text_.slice(span.begin, span.end).contains('\\'));
  }

  llvm::StringRef text_;
  clang::Lexer lexer_;
  ScannedFile file_;
  std::vector<Token> &code_ = file_.storage.code;
  std::vector<Token> &directiveTokens_ = file_.storage.directiveTokens;
  Directive *directive_ = nullptr;
  bool startsLine_ = true;
  int brackets_ = 0;
  std::size_t tokensSinceName_ = 0;
  int parentheses_ = 0;
  std::size_t tableEnd_ = 0;
  std::vector<int> conditionals_;
};

} // namespace

bool Directive::testsDefinedness(const Cursor &at) const {
  return name.ends_with("def") || at[-1].is("defined") || (at[-1].is("(") && at[-2].is("defined"));
}

void ScannedFile::dropCode(llvm::function_ref<bool(const Token &)> isDropped) {
  std::erase_if(storage.code, isDropped);
  listNamesAndSeparators(*this);
}

ScannedFile scan(const SourceText &source) {
  return Scanner(source.view()).run();
}

} // namespace musaport
