#include "guards/reason.h"

namespace musaport::guards {

std::string reasonAgainstLevel(const Tree &tree, Program &program, const WeakSpots &spots,
                               CompilerPass level, CompilerPass chosen, bool isByList) {
  BranchEvaluator now(program, chosen);
  const Trial before(program, spots, level);
  const auto isAvoided = [&](const Branch &branch) {
    return spots.guardedBranch(branch) != nullptr && !now.mayBeLive(branch);
  };
  const auto sayOf = [&](const Branch &branch, const std::string &what) {
    const Branch &guarded = *spots.guardedBranch(branch);
    const Entry &entry = tree.entries()[guarded.file->index];
    return "as " + level.card.name() + (chosen.cuda < level.cuda ? " with a newer CUDA" : "") +
           ", the branch at " + entry.source().lexically_relative(tree.root()).native() + ":" +
           std::to_string(guarded.conditional->line) + " " + what;
  };
  for (const auto &[region, cause] : before.blocked.regions)
    if (isAvoided(*region->branch))
      return sayOf(*region->branch, "has " + cause.describe() + ", which does not compile");
  if (isByList)
    return "the build lists it, and not " + level.card.name();
  for (const Gap *gap : before.gaps)
    if (isAvoided(*gap->branch))
      return sayOf(*gap->branch, gap->what);
  for (const auto &[region, cause] : before.emulated.regions)
    if (isAvoided(*region->branch))
      return sayOf(*region->branch,
                   "has " + cause.describe() + ", for which this card has a fallback");
  return "more of the tree works than as " + level.card.name();
}

} // namespace musaport::guards
