#include "syntax/syntax.h"

#include "llvm/ADT/STLExtras.h"

namespace musaport {
namespace {

std::size_t offsetOfDeclaration(const Declaration &declaration) {
  return declaration.name->span().begin;
}

} // namespace

const Brackets &Syntax::brackets() const {
  return brackets_ ? *brackets_ : brackets_.emplace(file_.code);
}

const Conditionals &Syntax::conditionals() const {
  return conditionals_ ? *conditionals_ : conditionals_.emplace(file_.directives);
}

const Namespaces &Syntax::namespaces() const {
  return namespaces_ ? *namespaces_ : namespaces_.emplace(file_, brackets());
}

const std::vector<Declaration> &Syntax::declarations() const {
  if (declarations_)
    return *declarations_;
  std::vector<Declaration> &all = declarations_.emplace();
  forEachDeclaration(file_, file_.names,
                     [&](const Token &name, Declared how) { all.push_back({&name, how}); });
  // Those of the code come in order, and then those of the macros.
  std::ranges::inplace_merge(all, std::ranges::is_sorted_until(all, {}, offsetOfDeclaration), {},
                             offsetOfDeclaration);
  return all;
}

const std::vector<Function> &Syntax::functions() const {
  return functions_ ? *functions_ : functions_.emplace(findFunctions(file_));
}

const std::vector<Span> &Syntax::deviceBodies() const {
  return deviceBodies_ ? *deviceBodies_ : deviceBodies_.emplace(findDeviceBodies(file_));
}

const Function *Syntax::functionAt(std::size_t offset) const {
  const auto found = std::ranges::upper_bound(
      functions(), offset, {}, [](const Function &function) { return function.body.end; });
  return found != functions().end() && found->body.contains(offset) ? &*found : nullptr;
}

bool Syntax::declaresIn(Span span, llvm::StringRef name) const {
  return std::any_of(std::ranges::lower_bound(declarations(), span.begin, {}, offsetOfDeclaration),
                     std::ranges::lower_bound(declarations(), span.end, {}, offsetOfDeclaration),
                     [&](const Declaration &declaration) { return declaration.name->is(name); });
}

llvm::ArrayRef<Token> Syntax::codeIn(Span span) const {
  const auto beginOf = [](const Token &token) { return token.span().begin; };
  return {std::ranges::lower_bound(file_.code, span.begin, {}, beginOf),
          std::ranges::lower_bound(file_.code, span.end, {}, beginOf)};
}

std::size_t Syntax::endOfStatement(std::size_t first) const {
  const llvm::ArrayRef<Token> code = file_.code;
  std::size_t openIfs = 0;
  for (std::size_t i = first; i < code.size(); ++i) {
    openIfs += code[i].is("if") ? 1 : 0;
    if (bracketStep(code[i]) < 0)
      return i;
    i = brackets().closing(i);
    const Cursor at(code, i);
    if (!at->is(";") && (!at->is("}") || at[1].is(";")))
      continue;
    if (!at[1].is("else") || openIfs-- == 0)
      return i + 1;
  }
  return code.size();
}

} // namespace musaport
