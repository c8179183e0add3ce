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

/// The declarations of a name in the function's body before `use`, but for references and statics.
std::vector<Cursor> findLocals(const FileView &file, const Token &use) {
  std::vector<Cursor> found;
  const Function *function = file.syntax().functionAt(use.span().begin);
  if (function == nullptr)
    return found;
  for (Cursor at(file.tokens().code, file.syntax().codeIn(function->body).front()); &*at != &use;
       at.advance())
    if (at->is(use.text()) && at[1].isOneOf({"=", ";", "{", "(", "["}) &&
        (at[-1].isOneOf({">", ">>"}) || (at[-1].isIdentifier() && !startsExpression(at[-1]))) &&
        llvm::none_of(statementBefore(at),
                      [](const Token &token) { return token.isOneOf({"static", "__shared__"}); }))
      found.push_back(at);
  return found;
}

/// Moves past `cute::`.
Cursor unqualified(Cursor at) {
  while (at->is("::") || at[1].is("::"))
    at.advance();
  return at;
}

/// The local whose address the expression at the cursor makes a tensor of, or null.
const Token *viewedLocal(const FileView &file, const Cursor &expression) {
  const Cursor maker = unqualified(expression);
  Cursor pointer = unqualified(Cursor(maker.run(), maker.index() + 2));
  if (!maker->is("make_tensor") || !maker[1].is("(") || !pointer->is("make_rmem_ptr") ||
      !Cursor(maker.run(), findClosing(maker.run(), maker.index() + 1))[1].is(";"))
    return nullptr;
  while (!pointer.atEnd() && !pointer->is("("))
    pointer.advance();
  const Cursor name(maker.run(), pointer.index() + (pointer[1].is("&") ? 2 : 1));
  const bool takesAddress =
      (pointer[1].is("&") && name[1].is(")")) || (name[1].is(".") && name[2].is("data"));
  return takesAddress && !findLocals(file, *name).empty() ? &*name : nullptr;
}

void mend(const FileView &file, Draft &draft, const Cursor &start) {
  Cursor end(start.run(), start.index() + 1);
  const Token *name = viewedLocal(file, end);
  // `Tensor out = make_tensor(...); return out;`
  if (end->isIdentifier() && end[1].is(";"))
    for (const Cursor &local : findLocals(file, *end))
      if (name == nullptr && local[1].is("="))
        name = viewedLocal(file, Cursor(local.run(), local.index() + 2));
  if (name == nullptr || file.isKept(start->span().begin))
    return;
  while (!end[1].is(";"))
    end.advance();
  draft.edits.insert(start[1].span().begin, "musaport_owning_tensor(");
  draft.edits.insert(end->span().end, ")");
  draft.needs.push_back({"owning_tensor.h", start->span().begin});
  draft.changes.rewrites.emplace(rewrites::owningTensors);
  draft.findings.report(start->span().begin, FindingId::MccError, Severity::Note,
                        mcc::localAddress.name,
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
