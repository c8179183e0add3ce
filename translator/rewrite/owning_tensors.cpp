// FlashAttention's convert_type, which many projects have copied, ends with
//
//     return make_tensor(make_rmem_ptr<T>(&local), layout);
//
// That tensor points at a variable which dies with the function. nvcc keeps its values all the
// same, and Clang does not. So the port returns a tensor that holds a copy of them.

#include "rewrite/rewrites.h"
#include "syntax/brackets.h"
#include "syntax/expressions.h"

namespace musaport {
namespace {

/// Whether the function's body declares the name as a variable of its own, and not as a reference.
bool isLocal(const FileView &file, const Function &function, const Token &use) {
  const llvm::ArrayRef<Token> body = file.syntax().codeIn(function.body);
  for (Cursor at(body, 0); &*at != &use; at.advance())
    if (at->is(use.text()) && at[1].isOneOf({"=", ";", "{", "(", "["}) &&
        (at[-1].isOneOf({">", ">>"}) || (at[-1].isIdentifier() && !startsExpression(at[-1]))))
      return llvm::none_of(statementBefore(at), [](const Token &token) {
        return token.isOneOf({"static", "__shared__"});
      });
  return false;
}

/// Moves past `cute::`.
Cursor unqualified(Cursor at) {
  while (at->is("::") || at[1].is("::"))
    at.advance();
  return at;
}

void mend(const FileView &file, Draft &draft, const Cursor &start) {
  const Cursor maker = unqualified(Cursor(start.run(), start.index() + 1));
  Cursor pointer = unqualified(Cursor(start.run(), maker.index() + 2));
  if (!maker->is("make_tensor") || !maker[1].is("(") || !pointer->is("make_rmem_ptr"))
    return;
  while (!pointer.atEnd() && !pointer->is("("))
    pointer.advance();
  const Cursor name(start.run(), pointer.index() + (pointer[1].is("&") ? 2 : 1));
  const bool takesAddress = (pointer[1].is("&") && name[1].is(")")) ||
                            (name[1].is(".") && name[2].is("data"));
  const Cursor close(start.run(), findClosing(start.run(), maker.index() + 1));
  const Function *function = file.syntax().functionAt(start->span().begin);
  if (!takesAddress || !close[1].is(";") || function == nullptr ||
      !isLocal(file, *function, *name) || file.isKept(start->span().begin))
    return;
  draft.edits.insert(start[1].span().begin, "musaport_owning_tensor(");
  draft.edits.insert(close->span().end, ")");
  draft.needs.push_back({"owning_tensor.h", start->span().begin});
  draft.changes.rewrites.emplace(rewrites::owningTensors);
  draft.findings.report(start->span().begin, FindingId::MccError, Severity::Note, name->text(),
                        "this tensor points at the local " + cite(name->text()) +
                            ", which only nvcc keeps alive; the port returns a copy of its values");
}

} // namespace

void returnOwningTensors(const FileView &file, Draft &draft) {
  if (file.options().aliases || !file.mayMention({"make_rmem_ptr"}))
    return;
  for (Cursor at(file.tokens().code, 0); !at.atEnd(); at.advance())
    if (at->is("return"))
      mend(file, draft, at);
}

} // namespace musaport
