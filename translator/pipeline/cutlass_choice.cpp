#include "pipeline/cutlass_choice.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "rewrite/rewrites.h"

namespace musaport {
namespace {

std::string findLackedIn(const FileView &file) {
  Draft draft(file);
  translateNames(file, draft);
  reportMissingMembers(file, draft);
  translateIncludes(file, draft);
  for (const Finding &finding : std::move(draft.findings).finish())
    if (finding.library == cutlassLibrary && finding.severity == Severity::Error)
      return finding.name;
  return {};
}

} // namespace

std::string findLackedByMutlass(Tree tree, const RuleSet &rules, const PortOptions &options) {
  // No card is chosen yet, so all branches count.
  const TreeFacts facts{surveyTree(tree, rules, options.translation, options.flags, options.jobs)};
  std::string first;
  mapInOrder(
      tree.entries().size(), options.jobs,
      [&](std::size_t i) -> std::string {
        try {
          return tree.entries()[i].isCode() ? findLackedIn(FileView(facts, tree.entries()[i])) : "";
        } catch (const LimitError &) {
          // The port itself names such a file.
          return {};
        }
      },
      [&](std::size_t, const std::string &name) { first = first.empty() ? name : first; });
  return first;
}

} // namespace musaport
