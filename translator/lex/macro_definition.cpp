#include "lex/macro_definition.h"

namespace musaport {

std::optional<MacroDefinition> parseDefine(const Directive &directive) {
  Cursor at(directive.tokens, 0);
  if (directive.name != "define" || !at->isIdentifier())
    return std::nullopt;
  MacroDefinition macro;
  macro.name = &*at;
  macro.isFunctionLike = at[1].is("(") && at[1].span().begin == at->span().end;
  if (macro.isFunctionLike) {
    for (at.advance(2); !at.atEnd() && !at->is(")"); at.advance()) {
      macro.isVariadic = at->is("...");
      if (at->isIdentifier())
        macro.parameters.push_back(at->text());
      else if (macro.isVariadic && !at[-1].isIdentifier())
        macro.parameters.emplace_back("__VA_ARGS__");
    }
  }
  if (!at.atEnd())
    macro.body = llvm::ArrayRef(directive.tokens).drop_front(at.index() + 1);
  return macro;
}

std::optional<HeaderMacro> readHeaderMacro(const MacroDefinition &macro) {
  llvm::ArrayRef<Token> body = macro.body;
  if (body.size() == 1 && !macro.isFunctionLike) {
    const llvm::StringRef text = body[0].text();
    if (!text.starts_with("\"") || !text.contains('.') || text.contains(' '))
      return std::nullopt;
    return HeaderMacro{text.drop_front().drop_back().str(),
                       {body[0].span().begin + 1, body[0].span().end - 1},
                       /*isQuoted=*/true};
  }
  if (body.size() < 3 || !body.front().is("<") || !body.back().is(">"))
    return std::nullopt;
  body = body.drop_front().drop_back();
  const auto isParameter = [&](const Token &token) {
    return llvm::is_contained(macro.parameters, token.text());
  };
  HeaderMacro header{.takesName = isParameter(body.back())};
  body = body.drop_back(header.takesName ? 1 : 0);
  if (body.empty() || llvm::any_of(body, isParameter) || (header.takesName && !body.back().is("/")))
    return std::nullopt;
  header.span = {body.front().span().begin, body.back().span().end};
  for (const Token &part : body)
    header.path += part.text();
  return header;
}

} // namespace musaport
