// A namespace such as cutlass:: or at::cuda:: is renamed as a whole. This reports the members that
// its twin does not have.

#include "index/scoped_rows.h"
#include "rewrite/rewrites.h"

namespace musaport {
namespace {

/// The library's namespace that the qualifier surely names, or "". After `using namespace cute`,
/// `detail::` could as well be the tree's own.
std::string libraryScopeOf(const FileView &file, const Cursor &at) {
  const llvm::StringRef first = startOfQualifiedName(at)->text();
  for (const std::string &scope :
       file.syntax().namespaces().scopesOf(at, file.survey().libraries.inherited)) {
    const bool isThroughAlias = !llvm::StringRef(scope).contains(first);
    // `arch::Sm90` after `using namespace cutlass`.
    const bool isInCutlass = scope.starts_with("cutlass::") && first != "detail" &&
                             !file.survey().libraries.lookalikeScopes.contains(first);
    if (file.rules().listsMembersOf(scope) &&
        (isThroughAlias || isInCutlass || scope.starts_with(first) ||
         (first == "cuda" && findScopedRow(file, startOfQualifiedName(at)) != nullptr)))
      return scope;
  }
  return {};
}

} // namespace

void reportMissingMembers(const FileView &file, Draft &draft) {
  const LibraryUse &libraries = file.survey().libraries;
  // A mapping file renames what its author knows the twin to have.
  if (!file.rules().phrases().empty())
    return;
  if (libraries.inherited.aliases.empty() && libraries.inherited.used.empty() &&
      !file.mayMention({"at", "c10", "cute", "cutlass", "nvtx3"}) &&
      !file.rules().hasUsersMembers())
    return;
  const RuleSet &rules = file.rules();
  const auto isAny = [](const Token &) { return true; };
  file.tokens().forEachName(isAny, [&](const Cursor &at, const Directive *) {
    // `cute::template f<N>` and `namespace cutlass::mine {` name no member.
    if (!at.isQualified() || at->isOneOf({"template", "operator"}) || at[-2].is("std") ||
        at[1].is("##") || libraries.addedMembers.contains(at->text()))
      return;
    const std::string scope = libraryScopeOf(file, at);
    if (scope.empty() || rules.hasMember(scope, at->text()) || findScopedRow(file, at) != nullptr ||
        rules.matchName(at->text()) != nullptr)
      return;
    const std::string name = scope + "::" + at->text().str();
    if (const Rule *plain = rules.findName(at->text());
        rules.findName(name) != nullptr || (plain != nullptr && plain->family == "user"))
      return;
    const Rule unknown{.kind = RuleKind::Pattern,
                       .status = Status::Unsupported,
                       .advice = "No 'members' line of the rules has it."};
    const Rule *pattern = rules.matchName(name);
    reportRule(file, draft, at->span().begin, pattern != nullptr ? *pattern : unknown, name);
  });
}

} // namespace musaport
