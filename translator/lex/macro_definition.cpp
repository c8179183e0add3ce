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

} // namespace musaport
