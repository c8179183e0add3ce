#include "guards/departures.h"

namespace musaport::guards {
namespace {

class Search {
public:
  Search(Program &program, const WeakSpots &spots, CompilerPass pass)
      : program_(program), spots_(spots), pass_(pass) {
    pass_.departed = &now_.guards;
  }

  /// A guard that departs can expose another branch that does not compile, or take a definition
  /// from its callers. So this takes some rounds.
  Departures run() {
    constexpr int mostRounds = 12;
    Departures best;
    std::tuple least{UINT_MAX, UINT_MAX};
    for (int round = 0; round < mostRounds; ++round) {
      const Trial trial(program_, spots_, pass_);
      if (const std::tuple harm{trial.errors, trial.blocked.entries()}; harm < least) {
        least = harm;
        best = now_;
      }
      if (!departAround(trial.blocked))
        break;
    }
    return best;
  }

private:
  /// False if nothing has changed.
  bool departAround(const Harmed &blocked) {
    bool hasChanged = false;
    llvm::DenseSet<const Region *> settled;
    for (const auto &[region, cause] : blocked.regions) {
      if (settled.contains(cause.callee)) {
        settled.insert(region);
      } else if (const Guard *guard = findGuardAgainst(*region->branch)) {
        hasChanged |= now_.guards.insert(guard);
        now_.reasons.try_emplace(guard, region, cause);
        settled.insert(region);
      } else if (cause.flaw == nullptr && cause.callee == nullptr) {
        // Code that no guard can drop needs this definition, so its guards must stay.
        for (const Guard *needed : guardsBehind(*cause.through->branch)) {
          staying_.insert(needed);
          hasChanged |= now_.guards.remove(needed);
        }
      }
    }
    return hasChanged;
  }

  /// Its own come first. Then the card's, since it is the hardware that MUSA lacks.
  std::vector<const Guard *> guardsBehind(const Branch &branch) {
    BranchEvaluator evaluator(program_, pass_);
    evaluator.mayBeLive(branch);
    std::vector<const Guard *> guards = evaluator.guardsRead();
    std::ranges::stable_sort(guards, {}, [&](const Guard *guard) {
      return std::pair(guard->family, !llvm::is_contained(branch.condition.guards, guard));
    });
    return guards;
  }

  /// One whose departure keeps the branch from MUSA, or null.
  const Guard *findGuardAgainst(const Branch &branch) {
    constexpr std::size_t mostTried = 16;
    const Branch *guarded = spots_.guardedBranch(branch);
    if (guarded == nullptr)
      return nullptr;
    const std::vector<const Guard *> guards = guardsBehind(*guarded);
    for (const Guard *guard : llvm::ArrayRef(guards).take_front(mostTried)) {
      if (staying_.contains(guard) || guard->excludesClang)
        continue;
      const bool isNew = now_.guards.insert(guard);
      const bool helps = !BranchEvaluator(program_, pass_).mayBeLive(branch);
      if (isNew)
        now_.guards.pop_back();
      if (helps)
        return guard;
    }
    return nullptr;
  }

  Program &program_;
  const WeakSpots &spots_;
  CompilerPass pass_;
  Departures now_;
  llvm::DenseSet<const Guard *> staying_;
};

} // namespace

Departures findDepartures(Program &program, const WeakSpots &spots, CompilerPass pass) {
  return Search(program, spots, pass).run();
}

} // namespace musaport::guards
