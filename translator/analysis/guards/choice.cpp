#include "analysis/guards/choice.h"

#include "analysis/guards/equivalent_tests.h"
#include "analysis/guards/fallbacks.h"

#include "llvm/ADT/STLExtras.h"

#include <deque>
#include <map>

namespace musaport::guards {
namespace {

// Code that compiles beats code that does not, and code that works beats a trap or a gap. Each
// piece of good code that is given up counts a little, so one doubt cannot turn off a whole
// feature.
constexpr long lostCost = 1;
constexpr long doubtCost = 3;
constexpr long trapCost = 10;
constexpr long blockedCost = 40;
constexpr long missingCost = 1000;

class Chooser {
public:
  explicit Chooser(SymbolTable &symbols) : symbols_(symbols), fallbacks_(symbols) {
    for (const CompilerPass pass : devicePasses)
      baselines_.emplace_back(symbols, pass, Selection());
  }

  GuardSet run() && {
    std::vector<const Guard *> free;
    for (const auto &outline : symbols_.outlines()) {
      for (const Guard &guard : outline->guards) {
        if (guard.isFixed || guard.follows != nullptr)
          continue;
        if (identifiesCompiler(guard))
          chosen_.insert(&guard);
        else if (!testsPass(guard))
          free.push_back(&guard);
      }
    }
    // Where both would do, it is the hardware that MUSA lacks, and not the toolkit.
    std::ranges::stable_sort(free, {}, &Guard::family);
    free_.insert_range(free);
    constexpr int mostRounds = 4;
    for (int round = 0; round < mostRounds; ++round)
      if (llvm::count_if(free, [&](const Guard *guard) { return improve(*guard); }) == 0)
        break;
    for (const auto &outline : symbols_.outlines())
      for (const std::vector<GuardTest> &tests : findEquivalentTests(*outline))
        reconcile(tests);
    return std::move(chosen_);
  }

private:
  using Passes = std::deque<Verdicts>;

  /// mcc is Clang, so code that tells nvcc from Clang already has a branch for it.
  [[nodiscard]] bool identifiesCompiler(const Guard &guard) const {
    return guard.family == GuardFamily::Compiler &&
           llvm::any_of(symbols_.conditionalsOf(guard), [&](const Conditional *conditional) {
             return !conditional->knowsMusa && conditional->parent->file == guard.file &&
                    conditional->offset() <= guard.span.begin &&
                    guard.span.begin < conditional->branches.back()->body.end &&
                    llvm::any_of(
                        conditional->branches,
                        [](const Branch *branch) {
                          const auto &words = branch->condition.words;
                          return llvm::is_contained(words, "__clang__") &&
                                 !llvm::is_contained(words, "__CUDA__");
                        });
           });
  }

  /// `__CUDA_ARCH__ > 0` tells the device from the host, so it must not read 0 on the device.
  bool testsPass(const Guard &guard) {
    if (guard.family != GuardFamily::Arch)
      return false;
    BranchEvaluator before(symbols_, lowestPass, {});
    BranchEvaluator after(symbols_, lowestPass, Selection().with(guard));
    return llvm::any_of(symbols_.conditionalsOf(guard), [&](const Conditional *conditional) {
      return before.choice(*conditional) != after.choice(*conditional);
    });
  }

  Passes passesFor(const Selection &nvidiaOnly) {
    Passes passes;
    for (std::size_t i = 0; i < devicePasses.size(); ++i)
      passes.emplace_back(symbols_, devicePasses.at(i), nvidiaOnly, baselines_[i]);
    return passes;
  }

  long costOf(const Region &region, Verdicts &pass) {
    const bool wasLive = pass.baseline().isLive(*region.branch) != Truth::No;
    if (pass.branches().isLive(*region.branch) == Truth::No)
      return wasLive ? lostCost : 0;
    const Harm harm = pass.of(region).harm;
    if (harm == Harm::Missing || (region.redefinesToolkit && !wasLive))
      return missingCost;
    if (symbols_.guardedBranch(*region.branch) == nullptr || harm == Harm::None)
      return 0;
    // Emulation must give way to a real fallback, and must win against a trap or a gap.
    if (harm == Harm::Emulated)
      return fallbacks_.existFor(region) ? blockedCost : 0;
    return harm == Harm::Doubtful ? doubtCost : harm == Harm::Trap ? trapCost : blockedCost;
  }

  /// What costs less than `least` is left out.
  long costOf(const Affected &affected, Passes &passes, long least = 0) {
    long cost = 0;
    for (Verdicts &pass : passes) {
      for (const Region *region : affected.regions)
        if (const long one = costOf(*region, pass); one >= least)
          cost += one;
      for (const Conditional *conditional : affected.conditionals)
        if (const Branch *lost = findLostWork(*conditional, pass))
          cost +=
              trapCost * static_cast<long>(conditional->function != nullptr ? 1 : lost->kernels);
    }
    return cost;
  }

  /// One pass with each of some guards added to a trial, as far as they have been asked for.
  using Additions = std::map<const Guard *, BranchEvaluator>;

  /// The innermost free guard whose change keeps `region` out of a pass, or null.
  const Guard *findGuardAgainst(const Region &region, CompilerPass pass, const Selection &trial,
                                Additions &tried) {
    for (const Branch *at = region.branch; at->conditional != nullptr; at = at->conditional->parent)
      for (const Guard *guard : symbols_.guardsOf(*at->conditional))
        if (free_.contains(guard) && !trial.contains(guard) &&
            tried.try_emplace(guard, symbols_, pass, trial.with(*guard))
                    .first->second.isLive(*region.branch) == Truth::No)
          return guard;
    return nullptr;
  }

  /// Adds the guards that deal with what the trial has newly exposed. False if there is none.
  bool extend(Selection &trial, Affected &affected, Passes &before, Passes &after) {
    llvm::SetVector<const Guard *> added;
    for (const auto [i, pass] : llvm::enumerate(devicePasses)) {
      Additions tried;
      for (const Region *region : affected.regions)
        if (const long cost = costOf(*region, after[i]);
            cost >= doubtCost && cost > costOf(*region, before[i]))
          if (const Guard *guard = findGuardAgainst(*region, pass, trial, tried))
            added.insert(guard);
    }
    for (const Guard *guard : added) {
      trial.flip(*guard);
      symbols_.addAffected(*guard, affected);
    }
    return !added.empty();
  }

  /// Tries the guard's other value, alone and with what that calls for. True if it is kept.
  bool improve(const Guard &guard) {
    Affected affected;
    symbols_.addAffected(guard, affected);
    Passes before = passesFor(Selection(chosen_));
    if (costOf(affected, before) == 0)
      return false;
    const bool isUndoing = chosen_.contains(&guard);
    Selection trial(chosen_);
    trial.flip(guard);
    // Code for an old toolkit is worth taking only where the new does not compile at all.
    long bestGain = guard.family == GuardFamily::Version && !isUndoing ? blockedCost / 2 : 0;
    std::optional<Selection> best;
    constexpr int mostExtensions = 12;
    for (int i = 0; i < mostExtensions; ++i) {
      Passes after = passesFor(trial);
      if (const long gain = costOf(affected, before) - costOf(affected, after); gain > bestGain) {
        bestGain = gain;
        best = trial;
      }
      if (isUndoing || !extend(trial, affected, before, after))
        break;
    }
    if (best)
      best->commitTo(chosen_);
    return best.has_value();
  }

  /// Gives equivalent tests one answer, where that only gives up portable code. Tests of __NVCC__
  /// keep their own, since one that turns false may take a function's __device__ with it, which
  /// nothing here sees.
  void reconcile(llvm::ArrayRef<GuardTest> tests) {
    const auto isChosen = [&](const GuardTest &test) {
      return chosen_.contains(test.guard->leader());
    };
    if (tests.front().guard->family == GuardFamily::Compiler || llvm::all_of(tests, isChosen) ||
        llvm::none_of(tests, isChosen) || !llvm::all_of(tests, [&](const GuardTest &test) {
          return free_.contains(test.guard->leader());
        }))
      return;
    Affected affected;
    Selection trial(chosen_);
    GuardSet leaders;
    for (const GuardTest &test : tests) {
      if (!leaders.insert(test.guard->leader()).second)
        continue;
      if (!isChosen(test))
        trial.flip(*test.guard);
      symbols_.addAffected(*test.guard, affected);
    }
    Passes before = passesFor(Selection(chosen_));
    Passes after = passesFor(trial);
    if (costOf(affected, after, trapCost) <= costOf(affected, before, trapCost))
      trial.commitTo(chosen_);
  }

  SymbolTable &symbols_;
  Fallbacks fallbacks_;
  std::deque<BranchEvaluator> baselines_;
  GuardSet free_;
  GuardSet chosen_;
};

} // namespace

const Branch *findLostWork(const Conditional &conditional, Verdicts &verdicts) {
  const Branch *now = verdicts.branches().choice(conditional);
  if (now == nullptr || now->hasWork || verdicts.branches().isLive(*now) == Truth::No)
    return nullptr;
  const auto lost = llvm::find_if(conditional.branches, [&](const Branch *branch) {
    return branch->hasWork && verdicts.baseline().isTaken(*branch) != Truth::No;
  });
  return lost != conditional.branches.end() ? *lost : nullptr;
}

GuardSet chooseNvidiaOnly(SymbolTable &symbols) {
  return Chooser(symbols).run();
}

} // namespace musaport::guards
