#include "analysis/guards/alike_guards.h"

#include "analysis/guards/verdicts.h"

#include <map>

namespace musaport::guards {
namespace {

/// Equal for two guards of one conditional that the choice has no reason to tell apart.
std::vector<int> behaviourOf(const Guard &guard, const Branch &branch, SymbolTable &symbols,
                             Verdicts &verdicts) {
  std::vector<int> behaviour{static_cast<int>(guard.family),
                             static_cast<int>(verdicts.ifCompiled(branch).harm),
                             static_cast<int>(branch.hasWork)};
  for (const CompilerPass pass : {lowestPass, devicePasses[0], devicePasses[1], devicePasses[2]})
    for (const Selection &selection : {Selection(), Selection().with(guard)})
      behaviour.push_back(
          static_cast<int>(BranchEvaluator(symbols, pass, selection).evaluate(branch)));
  return behaviour;
}

} // namespace

void joinAlikeGuards(SymbolTable &symbols) {
  constexpr std::size_t mostBranchesApart = 64;
  BranchEvaluator baseline(symbols, devicePasses.back(), {});
  Verdicts verdicts(symbols, devicePasses.back(), {}, baseline);
  llvm::DenseMap<const Guard *, const Guard *> leaders;
  for (const auto &outline : symbols.outlines()) {
    for (const Conditional &conditional : outline->conditionals) {
      if (conditional.branches.size() <= mostBranchesApart)
        continue;
      std::map<std::vector<int>, const Guard *> firstWith;
      for (const Branch *branch : conditional.branches)
        for (const Guard *guard : branch->condition.guards)
          if (guard != nullptr && !guard->isFixed)
            if (const auto [first, isNew] =
                    firstWith.try_emplace(behaviourOf(*guard, *branch, symbols, verdicts), guard);
                !isNew)
              leaders[guard] = first->second;
    }
  }
  symbols.setLeaders(leaders);
}

} // namespace musaport::guards
