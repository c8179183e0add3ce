#include "syntax/declarations.h"

#include "lex/macro_definition.h"

namespace musaport {
namespace {

using Visit = llvm::function_ref<void(const Token &, Declared)>;

bool isTagKeyword(const Token &token) {
  return token.isOneOf({"struct", "class", "union", "enum", "namespace"});
}

/// Whether the tokens before this name can end a type: `T x`, `T *x`, `V<T> &x`, `T (*x)`.
bool followsType(const Cursor &at) {
  std::ptrdiff_t back = -1;
  while (at[back].isOneOf({"*", "&"}) && back > -8)
    --back;
  if (at[back].is("(") && back < -1 && at[1].is(")") && at[2].isOneOf({"(", "["}))
    return true;
  if (at[back].isOneOf({">", ">>"})) // Not `a > b`.
    return at[back - 1].span().end == at[back].span().begin;
  if (!at[back].isIdentifier() || startsExpression(at[back]))
    return false;
  // `flags & MASK` and `n * SIZE` are spaced evenly, but so is some people's `T * x`.
  const bool looksBinary = back == -2 && at[-2].span().end != at[-1].span().begin &&
                           at[-1].span().end != at->span().begin;
  if (looksBinary)
    return !at[-3].isOneOf({"=", "return", "[", "+", "-", ".", "->", "|="}) &&
           at->text().upper() != at->text();
  // After these a type may follow as well: `f(const T)`.
  return back < -1 || !at[-1].isOneOf({"const", "volatile", "using", "operator", "template"}) ||
         at[-2].is("*") || at[1].is("=");
}

/// With the cursor on a function's name: whether a body follows its parameters.
bool hasBody(Cursor at) {
  constexpr int lookahead = 512;
  // In `EACH(x * f(x))`, a bracket closes that was open before the name.
  int depth = 0;
  for (int i = 0; i < lookahead && depth >= 0 && !at.atEnd() && !at->isOneOf({"{", ";"}); ++i) {
    depth += bracketStep(*at);
    at.advance();
  }
  // `int (*f())() {` closes one too, but then goes on with a list.
  return depth >= 0 ? at->is("{") : at->isOneOf({"(", "["}) && hasBody(at);
}

bool isBalanced(llvm::ArrayRef<Token> tokens) {
  int depth = 0;
  for (const Token &token : tokens)
    depth += bracketStep(token);
  return depth == 0;
}

/// A quick test of the tokens on either side.
bool mayBeDeclared(const Cursor &at) {
  return (at[-1].isIdentifier() || at[-1].isOneOf({",", "*", "&", "{", "}", ">", ">>"})) &&
         (at[1].isOneOf({"(", ")", ";", ",", "=", "[", "{", "}", ":", ">", "final"}) ||
          (at[-1].is("}") && at[1].is("*")));
}

class DeclarationFinder {
public:
  explicit DeclarationFinder(Visit visit) : visit_(visit) {}

  void run(llvm::ArrayRef<Token> tokens, std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      if (tokens[i].isIdentifier())
        readName(Cursor(tokens, i));
      else
        readPunctuation(tokens[i]);
    }
  }

  /// Passes over the statements that have none of `wanted`, and leave no bracket open.
  void run(const ScannedFile &file, llvm::ArrayRef<std::uint32_t> wanted) {
    std::size_t begin = 0;
    for (const std::uint32_t end : file.separators) {
      if (wanted.empty())
        return;
      const bool isPassed = wanted.front() > end && file.code[end].is(";") &&
                            isBalanced(file.code.slice(begin, end - begin));
      run(file.code, isPassed ? end : begin, end + 1);
      while (!wanted.empty() && wanted.front() < end)
        wanted = wanted.drop_front();
      begin = end + 1;
    }
    run(file.code, begin, file.code.size());
  }

private:
  /// What is known inside one pair of brackets.
  struct Scope {
    bool isEnum = false;
    bool isParenthesis = false;
    bool sawEnum = false;
    bool sawTypedef = false;
    bool sawDeclarator = false;
  };

  void readPunctuation(const Token &token) {
    if (bracketStep(token) == 0 && token.kind() != TokenKind::Separator)
      return;
    const char c = token.text().front();
    if (c == '{' || c == '(' || c == '[') {
      const bool isEnum = std::exchange(scopes_.back().sawEnum, false) && c == '{';
      scopes_.push_back({.isEnum = isEnum, .isParenthesis = c != '{'});
    } else if ((c == '}' || c == ')' || c == ']') && scopes_.size() > 1) {
      scopes_.pop_back();
    } else if (c == ';') {
      scopes_.back().sawEnum = scopes_.back().sawTypedef = scopes_.back().sawDeclarator = false;
    }
  }

  void readName(const Cursor &at) {
    Scope &scope = scopes_.back();
    scope.sawEnum = scope.sawEnum || at->is("enum");
    scope.sawTypedef = scope.sawTypedef || at->is("typedef");
    if (!mayBeDeclared(at))
      return;
    if (isTagKeyword(at[-1])) {
      visit_(*at, at[1].isOneOf({"{", ":", "final"}) ? Declared::AndDefined : Declared::Only);
    } else if ((scope.isEnum && at[-1].isOneOf({"{", ","})) ||
               (at[-1].is("}") && at[1].isOneOf({";", ","}))) {
      visit_(*at, Declared::AndDefined);
    } else if (followsType(at) || (scope.sawDeclarator && !scope.isParenthesis && listsNext(at))) {
      scope.sawDeclarator = true;
      const bool restates =
          scope.sawTypedef || at[-1].is("using") || (at[1].is("(") && !hasBody(at));
      visit_(*at, restates ? Declared::Only : Declared::AndDefined);
    }
  }

  /// `int a, b;` and `int a, *b;`
  static bool listsNext(const Cursor &at) {
    return !at[1].is(">") && (at[-1].is(",") || (at[-1].is("*") && at[-2].is(",")));
  }

  Visit visit_;
  llvm::SmallVector<Scope, 16> scopes_{Scope()};
};

} // namespace

void forEachDeclaration(const ScannedFile &file, llvm::ArrayRef<std::uint32_t> names, Visit visit) {
  llvm::SmallVector<std::uint32_t, 256> wanted;
  llvm::copy_if(names, std::back_inserter(wanted),
                [&](std::uint32_t index) { return mayBeDeclared(Cursor(file.code, index)); });
  DeclarationFinder(visit).run(file, wanted);
  for (const Directive &directive : file.directives) {
    const auto macro = parseDefine(directive);
    if (!macro)
      continue;
    for (const Token &token : llvm::ArrayRef(directive.tokens).drop_back(macro->body.size()))
      if (token.isIdentifier())
        visit(token, Declared::AndDefined);
    DeclarationFinder(visit).run(macro->body, 0, macro->body.size());
  }
}

} // namespace musaport
