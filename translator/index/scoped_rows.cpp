#include "index/scoped_rows.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport {
namespace {

/// `using namespace at;` does not make PyTorch's of a `namespace cuda` that the tree opens itself.
bool isOwnNamespace(const SourceFile &file, const Cursor &at, const Rule &row) {
  if (at.isQualified())
    return false;
  if (!at[-1].is("namespace") || at[-2].is("using"))
    return !(at[1].is("::") || at[-1].is("namespace") || at[-3].is("namespace")) ||
           (file.survey().own.cudaMembers.contains(at[2].text()) &&
            !file.survey().libraries.addedMembers.contains(at[2].text()) &&
            file.rules().findScopedName(at[2].text()).empty());
  std::string enclosing;
  for (const Namespaces::Declaration &outer : file.syntax().namespaces().all())
    if (outer.kind == Namespaces::Declaration::Kind::Definition &&
        outer.scope.contains(at->span().begin - 1))
      for (const Token &part : outer.name)
        enclosing +=
            (&part == outer.name.begin() && !enclosing.empty() ? "::" : "") + part.text().str();
  return !llvm::is_contained(llvm::split(row.scopes, ','), enclosing);
}

} // namespace

const Rule *findScopedRow(const SourceFile &file, const Cursor &at) {
  const auto rows = file.rules().findScopedName(at->text());
  if (rows.empty() || at.isMemberAccess())
    return nullptr;
  const Survey &survey = file.survey();
  const bool isNamespace = rows.front()->kind == RuleKind::Namespace;
  // The tree's own `kCUDA`, or its own `DeviceType::CUDA`.
  if (const Cursor first = startOfQualifiedName(at);
      first.index() == at.index()
          ? !isNamespace && survey.own.declared.contains(at->text())
          : llvm::isUpper(first->text().front()) && survey.own.defined.contains(first->text()))
    return nullptr;
  const Rule *plain = file.rules().findName(at->text());
  const Scopes scopes = file.syntax().namespaces().scopesOf(at, survey.libraries.inherited);
  for (const Rule *row : rows) {
    if (plain != nullptr && plain->family == "user" && row->family != "user")
      return nullptr;
    if (llvm::any_of(llvm::split(row->scopes, ','),
                     [&](llvm::StringRef scope) { return scopes.contains(scope.str()); }))
      return (isNamespace && isOwnNamespace(file, at, *row)) ||
                     (row->status == Status::Unsupported &&
                      survey.libraries.addedMembers.contains(at->text()))
                 ? nullptr
                 : row;
  }
  return nullptr;
}

} // namespace musaport
