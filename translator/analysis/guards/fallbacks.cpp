#include "analysis/guards/fallbacks.h"

namespace musaport::guards {

bool Fallbacks::existFor(const Region &region) {
  for (const Branch *at = symbols_.guardedBranch(*region.branch); at != nullptr;
       at = symbols_.guardedBranch(*at->conditional->parent)) {
    if (llvm::any_of(findIn(*at->conditional).branches,
                     [&](const Branch *fallback) { return fallback != at; }) ||
        llvm::any_of(symbols_.guardsOf(*at->conditional),
                     [&](const Guard *guard) { return isDecidedBy(*guard); }))
      return true;
  }
  return false;
}

bool Fallbacks::isDecidedBy(const Guard &guard) {
  const auto [known, isNew] = byGuard_.try_emplace(&guard);
  if (isNew)
    known->second = llvm::any_of(symbols_.conditionalsOf(guard), [&](const Conditional *each) {
      return findIn(*each).isLastResort;
    });
  return known->second;
}

const Fallbacks::Found &Fallbacks::findIn(const Conditional &conditional) {
  const auto [known, isNew] = byConditional_.try_emplace(&conditional);
  Found &found = known->second;
  if (!isNew)
    return found;
  Selection all;
  for (const Guard *guard : symbols_.guardsOf(conditional))
    all.flip(*guard);
  Verdicts withoutGuards(symbols_, devicePasses.back(), all, baseline_);
  for (const Branch *branch : conditional.branches) {
    // A branch for a middle architecture holds only while its own guard keeps its value.
    Verdicts &verdicts =
        withoutGuards.branches().evaluate(*branch) != Truth::No ? withoutGuards : verdicts_;
    if (branch->hasWork && verdicts.branches().evaluate(*branch) != Truth::No &&
        verdicts.ifCompiled(*branch).harm < Harm::Emulated) {
      found.branches.push_back(branch);
      found.isLastResort |= withoutGuards.branches().isTaken(*branch) != Truth::No;
    }
  }
  return found;
}

} // namespace musaport::guards
