#include "analysis/guards/verdicts.h"

namespace musaport::guards {
namespace {

void keepWorse(Verdict &worst, const Verdict &other) {
  if (other.harm > worst.harm)
    worst = other;
}

} // namespace

Verdict Verdicts::of(const Region &region) {
  return branches_.isLive(*region.branch) == Truth::No ? Verdict() : ifCompiled(region);
}

Verdict Verdicts::ifCompiled(const Region &region) {
  Verdict worst{region.flaw.harm, &region.flaw};
  for (const Use &use : region.uses)
    if (const Verdict used = of(*use.symbol); used.harm != Harm::Trap || !use.isUnsure)
      keepWorse(worst, used);
  return worst;
}

Verdict Verdicts::of(const Branch &branch) {
  Verdict worst;
  for (std::vector<const Branch *> pending{&branch}; !pending.empty();) {
    const Branch &inner = *pending.back();
    pending.pop_back();
    for (const Region *region : inner.regions)
      keepWorse(worst, of(*region));
    for (const Conditional *conditional : inner.conditionals)
      llvm::append_range(pending, conditional->branches);
  }
  return worst;
}

Verdict Verdicts::ifCompiled(const Branch &branch) {
  Verdict worst = of(branch);
  for (const Region *region : branch.regions)
    keepWorse(worst, ifCompiled(*region));
  return worst;
}

/// Overloads are not resolved, so a name is as good as its best definition.
Verdict Verdicts::of(const Symbol &symbol) {
  constexpr int deepest = 100;
  if (const auto found = bySymbol_.find(&symbol); found != bySymbol_.end() || depth_ == deepest)
    return found != bySymbol_.end() ? found->second : Verdict();
  bySymbol_[&symbol] = {}; // Recursion adds nothing.
  ++depth_;
  std::optional<Verdict> best;
  const Definition *removed = nullptr;
  for (const Definition *definition : symbol.definitions) {
    if (definition->kind == Definition::Kind::Undef)
      continue;
    if (branches_.isLive(*definition->branch) == Truth::No) {
      if (baseline_.isLive(*definition->branch) != Truth::No)
        removed = definition;
    } else if (const Verdict verdict = of(*definition); !best || verdict.harm < best->harm) {
      best = Verdict{verdict.harm, verdict.flaw, definition};
    }
  }
  --depth_;
  return bySymbol_[&symbol] = best.value_or(
             removed != nullptr ? Verdict{Harm::Missing, nullptr, removed} : Verdict());
}

Verdict Verdicts::of(const Definition &definition) {
  Verdict worst;
  for (const Region *region : definition.regions) {
    const Verdict verdict = of(*region);
    // What is missing is counted where it is used, and a trap only where it is certain.
    const bool isCertain =
        region->branch == definition.branch || branches_.isTaken(*region->branch) == Truth::Yes;
    if (verdict.harm != Harm::Missing && (isCertain || verdict.harm != Harm::Trap))
      keepWorse(worst, verdict);
  }
  return worst;
}

} // namespace musaport::guards
