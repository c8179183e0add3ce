#include "passes/passes.h"

namespace musaport {
namespace {

/// `#ifdef NAME` or `#if defined(NAME)`, for a name that is not the compiler's.
bool needsMacro(const Directive &directive) {
  const Cursor at(directive.tokens, 0);
  const bool testsOne =
      directive.name == "ifdef" || (at->is("defined") && directive.tokens.size() <= 4);
  return testsOne && llvm::none_of(directive.tokens, [](const Token &token) {
           return token.text().starts_with("__");
         });
}

} // namespace

void noteReach(Planner &planner) {
  FilePlan &plan = planner.plan();
  for (const Directive &directive : planner.file().directives)
    for (const Entry *included : includedSources(planner, directive))
      plan.includedEntries.push_back(planner.context().tree.indexOf(*included));
  for (const Span branch : findBranches(planner.file(), needsMacro))
    plan.optionalLines.push_back({planner.source().positionOf(branch.begin).line,
                                  planner.source().positionOf(branch.end).line});
}

} // namespace musaport
