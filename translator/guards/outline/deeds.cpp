#include "guards/outline/deeds.h"

#include "syntax/brackets.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::guards {
namespace {

bool isControl(const Token &token) {
  return token.isOneOf({"if", "for", "while", "switch"});
}

/// `T`, `half2`, `make_float4`, `__float2half`, `static_cast`: what turns a number into a type.
bool mayConvert(llvm::StringRef name) {
  return name == "T" || name.ends_with("_t") || name.ends_with("_cast") ||
         name.starts_with("make_") ||
         llvm::is_contained({"int", "unsigned", "short", "char", "long", "double"}, name) ||
         name.contains("float") || name.contains("half");
}

/// Zero, Constant, or Work for a value that is computed.
Deed kindOfValue(llvm::ArrayRef<Token> value) {
  Deed kind = Deed::Zero;
  for (Cursor at(value, 0); !at.atEnd(); at.advance()) {
    const llvm::StringRef text = at->text();
    const bool isConversion = at[1].isOneOf({"(", "{", "<", ">", ")"}) && mayConvert(text) &&
                              (at[1].isOneOf({"(", "{", "<"}) || at[-1].isOneOf({"(", "<"}));
    if (isConversion || (at->isIdentifier() && at[1].is("{")) ||
        at->isOneOf({"nullptr", "NULL", "NAN"}))
      continue;
    if (at->isIdentifier() && !at->isOneOf({"true", "false"}) &&
        (at[1].is("(") || llvm::any_of(text, llvm::isLower) || text.size() == 1))
      return Deed::Work;
    const bool isZeroOrMinusOne =
        text.ltrim("0.xXuUlLfF").empty() || (at->is("1") && at[-1].is("-"));
    if (at->isIdentifier() || (llvm::isDigit(text.front()) && !isZeroOrMinusOne))
      kind = Deed::Constant;
  }
  return kind;
}

/// Whether a statement, up to its `=` if it has one, is a declaration such as `const int *p`.
bool declares(llvm::ArrayRef<Token> left) {
  const auto computes = [](const Token &token) {
    return token.isOneOf({"(", ".", "->", "<<"}) || token.text().ends_with("=");
  };
  if (left.size() < 2 || !left.front().isIdentifier() || llvm::any_of(left, computes))
    return false;
  const auto *bracket = llvm::find_if(left, [](const Token &token) { return token.is("["); });
  const Cursor name(left, static_cast<std::size_t>(bracket - left.begin()) - 1);
  return name->isIdentifier() && (name[-1].isIdentifier() || name[-1].isOneOf({"*", "&", ">"}));
}

} // namespace

llvm::ArrayRef<Token> firstStatementOf(llvm::ArrayRef<Token> code) {
  const Cursor first(code, 0);
  if (first->isOneOf({";", "{", "}", "else", "do"}))
    return code.take_front(1);
  if (isControl(*first))
    return code.take_front(findClosing(code, first[1].is("(") ? 1 : 2) + 1);
  int depth = 0;
  bool hasValue = first->is("return");
  return code.take_until([&](const Token &token) {
    hasValue |= token.is("=");
    const bool ends = depth == 0 && (token.isOneOf({";", "}"}) || (token.is("{") && !hasValue));
    depth = std::max(depth + bracketStep(token), 0);
    return ends;
  });
}

Deed deedOf(llvm::ArrayRef<Token> statement) {
  const Cursor first(statement, 0);
  if (isControl(*first) ||
      first->isOneOf({";", "{", "}", "else", "do", "static_assert", "using", "typedef"}) ||
      (first->is("(") && first[1].is("void") && statement.size() == 4) ||
      (first[1].is("(") && first->text().contains_insensitive("unused")))
    return Deed::Nothing;
  if (first->is("printf") && first[2].kind() == TokenKind::String && statement.size() == 4)
    return Deed::Message;
  if (first->is("return")) {
    if (statement.size() == 1)
      return Deed::Leave;
    const Deed kind = kindOfValue(statement.drop_front());
    return kind == Deed::Work && statement.size() == 2 ? Deed::PassOn : kind;
  }
  const llvm::ArrayRef<Token> left =
      statement.take_until([](const Token &token) { return token.is("="); });
  const bool assigns = left.size() + 1 < statement.size();
  const Deed kind = assigns ? kindOfValue(statement.drop_front(left.size() + 1)) : Deed::Work;
  if (declares(left))
    return assigns && kind == Deed::Work ? Deed::Setup : Deed::Blank;
  // A local that is set to 0 may well be a default.
  return kind == Deed::Zero && left.size() == 1 ? Deed::Constant : kind;
}

void countAsm(llvm::ArrayRef<Token> code, Deeds &deeds) {
  if (llvm::none_of(code,
                    [](const Token &each) { return each.isOneOf({"asm", "__asm", "__asm__"}); }))
    return;
  deeds.add(Deed::Instruction);
  if (llvm::any_of(code, [](const Token &each) { return each.text().starts_with("\"="); }))
    deeds.add(Deed::Output);
}

Deeds deedsOfMacro(llvm::ArrayRef<Token> body) {
  Deeds deeds;
  countAsm(body, deeds);
  if (body.empty() ||
      llvm::any_of(body, [](const Token &token) { return token.isOneOf({";", "="}); })) {
    for (llvm::ArrayRef<Token> rest = body; !rest.empty();) {
      const llvm::ArrayRef<Token> statement = firstStatementOf(rest);
      deeds.add(deedOf(statement));
      rest = rest.drop_front(std::max<std::size_t>(statement.size(), 1));
    }
    return deeds;
  }
  // A value that calls nothing is mostly a size or an index.
  bool calls = false;
  for (Cursor at(body, 0); !at.atEnd(); at.advance())
    calls |= at->isIdentifier() && at[1].is("(");
  const bool isVoid = llvm::any_of(body, [](const Token &token) { return token.is("void"); });
  const Deed kind = kindOfValue(body);
  deeds.add(isVoid ? Deed::Nothing : kind == Deed::Work && !calls ? Deed::PassOn : kind);
  return deeds;
}

} // namespace musaport::guards
