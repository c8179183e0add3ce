#include "analysis/guards/fallbacks.h"

namespace musaport::guards {

bool Fallbacks::existFor(const Region &region) {
  for (const Branch *at = symbols_.guardedBranch(*region.branch); at != nullptr;
       at = symbols_.guardedBranch(*at->conditional->parent)) {
    const auto [known, isNew] = byConditional_.try_emplace(at->conditional);
    if (isNew)
      known->second = findIn(*at->conditional);
    if (llvm::any_of(known->second, [&](const Branch *fallback) { return fallback != at; }))
      return true;
  }
  return false;
}

std::vector<const Branch *> Fallbacks::findIn(const Conditional &conditional) {
  Selection all;
  for (const Guard *guard : symbols_.guardsOf(conditional))
    all.flip(*guard);
  Verdicts withoutGuards(symbols_, devicePasses.back(), all, baseline_);
  std::vector<const Branch *> found;
  for (const Branch *branch : conditional.branches) {
    // A branch for a middle architecture holds only while its own guard keeps its value.
    Verdicts &verdicts =
        withoutGuards.branches().evaluate(*branch) != Truth::No ? withoutGuards : verdicts_;
    if (branch->hasWork && verdicts.branches().evaluate(*branch) != Truth::No &&
        verdicts.ifCompiled(*branch).harm < Harm::Emulated)
      found.push_back(branch);
  }
  return found;
}

} // namespace musaport::guards
