#include "guards/choice.h"

#include "base/target.h"
#include "guards/like_tests.h"

#include "llvm/ADT/STLExtras.h"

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

/// mp_32 has mp_31's level.
constexpr std::size_t passCount = 3;

Pass passOf(std::size_t index) {
  return {targets.at(index).arch, targets.at(index).level};
}

class Chooser {
public:
  explicit Chooser(Links &links) : links_(links) {
    for (std::size_t i = 0; i < passCount; ++i)
      baselines_.emplace_back(links, passOf(i), SiteSet());
  }

  SiteSet run() && {
    std::vector<const Site *> free;
    for (const auto &outline : links_.outlines()) {
      for (const Site &site : outline->sites) {
        if (site.isFixed)
          continue;
        if (identifiesCompiler(site))
          chosen_.insert(&site);
        else if (!testsPass(site))
          free.push_back(&site);
      }
    }
    // Where both would do, it is the hardware that MUSA lacks, and not the toolkit.
    std::ranges::stable_sort(free, {}, &Site::family);
    free_.insert_range(free);
    constexpr int mostRounds = 4;
    for (int round = 0; round < mostRounds; ++round)
      if (llvm::count_if(free, [&](const Site *site) { return improve(*site); }) == 0)
        break;
    for (const auto &outline : links_.outlines())
      for (const std::vector<Test> &tests : findLikeTests(*outline))
        reconcile(tests);
    return std::move(chosen_);
  }

private:
  using Passes = std::deque<Verdicts>;

  /// mcc is Clang, so code that tells nvcc from Clang already has a branch for it.
  [[nodiscard]] bool identifiesCompiler(const Site &site) const {
    return site.family == Family::Compiler &&
           llvm::any_of(links_.chainsOf(site), [&](const Chain *chain) {
             return !chain->knowsMusa && chain->parent->file == site.file &&
                    chain->offset() <= site.span.begin &&
                    site.span.begin < chain->branches.back()->body.end &&
                    llvm::any_of(
                        chain->branches,
                        [](const Branch *branch) {
                          const auto &words = branch->condition.words;
                          return llvm::is_contained(words, "__clang__") &&
                                 !llvm::is_contained(words, "__CUDA__");
                        });
           });
  }

  /// `__CUDA_ARCH__ > 0` tells the device from the host, so it must not read 0 on the device.
  bool testsPass(const Site &site) {
    if (site.family != Family::Arch)
      return false;
    const Pass lowest{targets.front().arch, 100};
    Preprocessor before(links_, lowest, {});
    Preprocessor after(links_, lowest, {&site});
    return llvm::any_of(links_.chainsOf(site), [&](const Chain *chain) {
      return before.choice(*chain) != after.choice(*chain);
    });
  }

  Passes passesFor(const SiteSet &nvidiaOnly) {
    Passes passes;
    for (std::size_t i = 0; i < passCount; ++i)
      passes.emplace_back(links_, passOf(i), nvidiaOnly, baselines_[i]);
    return passes;
  }

  long costOf(const Stretch &stretch, Verdicts &pass) const {
    const bool wasLive = pass.baseline().isLive(*stretch.branch) != Truth::No;
    if (pass.preprocessor().isLive(*stretch.branch) == Truth::No)
      return wasLive ? lostCost : 0;
    const Harm harm = pass.of(stretch).harm;
    if (harm == Harm::Missing || (stretch.redefinesToolkit && !wasLive))
      return missingCost;
    if (links_.guardedBranch(*stretch.branch) == nullptr || harm == Harm::None)
      return 0;
    return harm == Harm::Doubtful ? doubtCost : harm == Harm::Trap ? trapCost : blockedCost;
  }

  /// What costs less than `least` is left out.
  long costOf(const Reach &reach, Passes &passes, long least = 0) const {
    long cost = 0;
    for (Verdicts &pass : passes) {
      for (const Stretch *stretch : reach.stretches)
        if (const long one = costOf(*stretch, pass); one >= least)
          cost += one;
      for (const Chain *chain : reach.chains)
        if (const Branch *lost = findLostWork(*chain, pass))
          cost += trapCost * static_cast<long>(chain->function != nullptr ? 1 : lost->kernels);
    }
    return cost;
  }

  /// The innermost free site whose change keeps `stretch` out of a pass, or null.
  const Site *findSiteAgainst(const Stretch &stretch, Pass pass, const SiteSet &trial) {
    for (const Branch *at = stretch.branch; at->chain != nullptr; at = at->chain->parent) {
      for (const Site *site : links_.sitesOf(*at->chain)) {
        if (!free_.contains(site) || trial.contains(site))
          continue;
        SiteSet more = trial;
        more.insert(site);
        if (Preprocessor(links_, pass, std::move(more)).isLive(*stretch.branch) == Truth::No)
          return site;
      }
    }
    return nullptr;
  }

  /// Adds the sites that deal with what the trial has newly exposed. False if there is none.
  bool extend(SiteSet &trial, Reach &reach, Passes &before, Passes &after) {
    llvm::SetVector<const Site *> added;
    for (std::size_t i = 0; i < passCount; ++i)
      for (const Stretch *stretch : reach.stretches)
        if (const long cost = costOf(*stretch, after[i]);
            cost >= doubtCost && cost > costOf(*stretch, before[i]))
          if (const Site *site = findSiteAgainst(*stretch, passOf(i), trial))
            added.insert(site);
    for (const Site *site : added) {
      trial.insert(site);
      links_.addReach(*site, reach);
    }
    return !added.empty();
  }

  /// Tries the site's other value, alone and with what that calls for. True if it is kept.
  bool improve(const Site &site) {
    Reach reach;
    links_.addReach(site, reach);
    Passes before = passesFor(chosen_);
    if (costOf(reach, before) == 0)
      return false;
    SiteSet trial = chosen_;
    const bool isUndoing = trial.erase(&site);
    if (!isUndoing)
      trial.insert(&site);
    // Code for an old toolkit is worth taking only where the new does not compile at all.
    long bestGain = site.family == Family::Version && !isUndoing ? blockedCost / 2 : 0;
    std::optional<SiteSet> best;
    constexpr int mostExtensions = 12;
    for (int i = 0; i < mostExtensions; ++i) {
      Passes after = passesFor(trial);
      if (const long gain = costOf(reach, before) - costOf(reach, after); gain > bestGain) {
        bestGain = gain;
        best = trial;
      }
      if (isUndoing || !extend(trial, reach, before, after))
        break;
    }
    if (best)
      chosen_ = std::move(*best);
    return best.has_value();
  }

  /// Gives like tests one answer, where that only gives up portable code. Tests of __NVCC__ keep
  /// their own, since one that turns false may take a function's __device__ with it, which nothing
  /// here sees.
  void reconcile(llvm::ArrayRef<Test> tests) {
    const auto isChosen = [&](const Test &test) { return chosen_.contains(test.site); };
    if (tests.front().site->family == Family::Compiler || llvm::all_of(tests, isChosen) ||
        llvm::none_of(tests, isChosen) ||
        !llvm::all_of(tests, [&](const Test &test) { return free_.contains(test.site); }))
      return;
    Reach reach;
    SiteSet trial = chosen_;
    for (const Test &test : tests) {
      trial.insert(test.site);
      links_.addReach(*test.site, reach);
    }
    Passes before = passesFor(chosen_);
    Passes after = passesFor(trial);
    if (costOf(reach, after, trapCost) <= costOf(reach, before, trapCost))
      chosen_ = std::move(trial);
  }

  Links &links_;
  std::deque<Preprocessor> baselines_;
  SiteSet free_;
  SiteSet chosen_;
};

} // namespace

const Branch *findLostWork(const Chain &chain, Verdicts &verdicts) {
  const Branch *now = verdicts.preprocessor().choice(chain);
  if (now == nullptr || now->hasWork || verdicts.preprocessor().isLive(*now) == Truth::No)
    return nullptr;
  const auto lost = llvm::find_if(chain.branches, [&](const Branch *branch) {
    return branch->hasWork && verdicts.baseline().isTaken(*branch) != Truth::No;
  });
  return lost != chain.branches.end() ? *lost : nullptr;
}

SiteSet chooseNvidiaOnly(Links &links) {
  return Chooser(links).run();
}

} // namespace musaport::guards
