#include "analysis/guards/guards.h"

#include "analysis/guards/alike_guards.h"
#include "analysis/guards/choice.h"
#include "analysis/guards/equivalent_tests.h"

#include "llvm/ADT/STLExtras.h"

namespace musaport::guards {
namespace {

std::string describe(const Verdict &verdict) {
  if (verdict.flaw == nullptr)
    return cite(verdict.through->name) + ", whose definition MUSA does not get";
  return verdict.flaw->what +
         (verdict.through != nullptr ? " (through " + cite(verdict.through->name) + ")" : "");
}

/// Reports on the branches that the target gets.
class Reviewer {
public:
  Reviewer(SymbolTable &symbols, const Selection &nvidiaOnly, const Target &target)
      : symbols_(symbols), nvidiaOnly_(nvidiaOnly), target_(target.name),
        baseline_(symbols, {target.arch, target.level}, {}), host_(symbols, {}, nvidiaOnly),
        oldest_(symbols, {target.arch, 110}, {}),
        now_(symbols, {target.arch, target.level}, nvidiaOnly, baseline_),
        before_(symbols, {target.arch, target.level}, {}, baseline_) {}

  FileGuards review(const Outline &outline) {
    FileGuards result;
    for (const Conditional &conditional : outline.conditionals) {
      for (const Branch *branch : conditional.branches)
        if (conditional.knowsMusa && !branch->condition.words.empty())
          result.kept.insert(branch->condition.offset);
      if (!symbols_.guardsOf(conditional).empty())
        review(conditional, result);
      noteBranches(conditional, result);
    }
    reviewTwins(outline, result);
    for (const std::vector<GuardTest> &tests : findEquivalentTests(outline))
      reviewEquivalentTests(tests, result);
    for (const Guard &guard : outline.guards)
      if (nvidiaOnly_.contains(&guard))
        review(guard, result);
    result.offDevice = sortedApart(std::move(result.offDevice));
    result.unreached = sortedApart(std::move(result.unreached));
    result.skipped = sortedApart(std::move(result.skipped));
    std::ranges::sort(result.taken);
    return result;
  }

private:
  struct Judgement {
    Severity severity = Severity::Note;
    std::string message;
    Effect effect = Effect::None;
  };

  void noteBranches(const Conditional &conditional, FileGuards &result) {
    for (const Branch *branch : conditional.branches) {
      const Truth isTaken =
          conditional.isStatement ? Truth::Maybe : now_.branches().isTaken(*branch);
      if (isTaken == Truth::No)
        result.skipped.push_back(branch->body);
      else if (isTaken == Truth::Yes)
        result.taken.push_back(branch->body.begin);
    }
  }

  static void reviewTwins(const Outline &outline, FileGuards &result) {
    bool hasWarnedOfBoth = false;
    for (const Conditional &conditional : outline.conditionals) {
      if (conditional.musaTwin == nullptr ||
          (!conditional.knowsMusa && std::exchange(hasWarnedOfBoth, true)))
        continue;
      result.findings.push_back(
          {conditional.offset(), GuardFamily::Compiler, Severity::Warning,
           conditional.knowsMusa
               ? "this block stays CUDA's, because the file has a separate one for MUSA in "
                 "its place. The shim reads both; join them with #elif, MUSA's first"
               : "this block is now for MUSA, and the file has a separate one for MUSA too, "
                 "so mcc gets both. Check that they agree"});
    }
  }

  void reviewEquivalentTests(llvm::ArrayRef<GuardTest> tests, FileGuards &result) {
    const auto readsZero = [&](const GuardTest &test) {
      return nvidiaOnly_.contains(test.guard) &&
             now_.branches().isTaken(*test.branch) != baseline_.isTaken(*test.branch);
    };
    const auto *changed = llvm::find_if(tests, readsZero);
    if (changed != tests.end() && llvm::any_of(tests, [&](const GuardTest &test) {
          return !nvidiaOnly_.contains(test.guard) &&
                 now_.branches().isLive(*test.branch->conditional->parent) != Truth::No;
        }))
      // A place gets only one finding, and the guard's first character has the note on why it reads
      // 0. So this warning stands one character later.
      result.findings.push_back(
          {changed->guard->span.begin + 1, changed->guard->family, Severity::Warning,
           "under MUSA, this test has another answer than the same test elsewhere in "
           "the file, since neither answer serves both. Check that their branches fit together"});
  }

  /// The worst that any target would get from the guard's conditionals, were no guard changed.
  Verdict worstUnder(const Guard &guard) {
    if (const auto known = worstByGuard_.find(&guard); known != worstByGuard_.end())
      return known->second;
    Verdict worst;
    for (const Target &target : targets) {
      BranchEvaluator baseline(symbols_, {target.arch, target.level}, {});
      Verdicts all(symbols_, {target.arch, target.level}, {}, baseline);
      for (const Conditional *conditional : symbols_.conditionalsOf(guard))
        for (const Branch *branch : conditional->branches)
          if (const Verdict verdict = all.of(*branch); verdict.harm > worst.harm)
            worst = verdict;
    }
    return worstByGuard_[&guard] = worst;
  }

  void review(const Guard &guard, FileGuards &result) {
    result.nvidiaOnly.at(static_cast<std::size_t>(guard.family)).push_back(guard.span);
    const Verdict worst = worstUnder(*guard.leader());
    std::string reason =
        "the code that it selects has " + (worst.harm != Harm::None ? describe(worst) : "");
    if (worst.harm == Harm::None)
      reason = guard.family == GuardFamily::Compiler
                   ? "mcc is a Clang, which this code tells from nvcc"
                   : "the code that it selects goes with other NVIDIA-only code";
    result.findings.push_back(
        {guard.span.begin, guard.family, Severity::Note,
         std::string(guard.family == GuardFamily::Compiler ? "this test is false"
                                                           : "this guard reads 0") +
             " under MUSA, because " + reason});
  }

  void review(const Conditional &conditional, FileGuards &result) {
    for (const Branch *branch : conditional.branches) {
      if (conditional.isStatement || now_.branches().isTaken(*branch) != Truth::No)
        continue;
      result.offDevice.push_back(branch->body);
      if (host_.isTaken(*branch) == Truth::No)
        result.unreached.push_back(branch->body);
    }
    const Branch *chosen = now_.branches().choice(conditional);
    if (chosen == nullptr || now_.branches().isLive(*chosen) == Truth::No)
      return;
    const auto guards = symbols_.guardsOf(conditional);
    const GuardFamily family = (*std::ranges::min_element(guards, {}, &Guard::family))->family;
    auto [severity, message, effect] = judge(conditional, *chosen);
    if (message.empty())
      return;
    result.findings.push_back({conditional.offset(), family, severity, std::move(message), effect});
    if (effect != Effect::None && conditional.function == nullptr)
      forEachOwnRegion(*chosen, [&](const Region &region) {
        if (region.owner != nullptr && now_.of(region).harm >= Harm::Trap)
          result.findings.back().culprits.push_back(region.owner->body.offset);
      });
  }

  /// Visits what a branch compiles for certain, but for what an inner guard answers for.
  void forEachOwnRegion(const Branch &top, llvm::function_ref<void(const Region &)> visit) {
    for (std::vector<const Branch *> pending{&top}; !pending.empty();) {
      const Branch &branch = *pending.back();
      pending.pop_back();
      if (now_.branches().isTaken(branch) != Truth::Yes)
        continue;
      for (const Region *region : branch.regions)
        visit(*region);
      for (const Conditional *conditional : branch.conditionals)
        if (symbols_.guardsOf(*conditional).empty())
          llvm::append_range(pending, conditional->branches);
    }
  }

  Verdict ownVerdict(const Branch &top) {
    Verdict worst;
    forEachOwnRegion(top, [&](const Region &region) {
      if (const Verdict verdict = now_.of(region); verdict.harm > worst.harm)
        worst = verdict;
    });
    return worst;
  }

  Judgement judge(const Conditional &conditional, const Branch &chosen) {
    const std::string gets = "the branch that " + target_ + " gets ";
    const Verdict verdict = ownVerdict(chosen);
    if (verdict.harm > Harm::Trap)
      return {Severity::Error,
              gets + "has " + describe(verdict) +
                  ", and no portable one can take its place; write one",
              verdict.flaw == nullptr || verdict.flaw->isErrorDirective ? Effect::DoesNotCompile
                                                                        : Effect::None};
    const Branch *lost = findLostWork(conditional, now_);
    const Verdict avoided = lost != nullptr ? before_.of(*lost) : Verdict();
    if (verdict.harm == Harm::Trap)
      return {Severity::Error,
              gets + "gives up with " + describe(verdict) +
                  "; write a portable one, or never call this code",
              Effect::GivesUp};
    if (lost != nullptr && conditional.function != nullptr && avoided.harm != Harm::None)
      return {
          avoided.harm == Harm::Hint ? Severity::Warning : Severity::Error,
          gets + (chosen.hasCode ? "is a stub" : "is empty") + ", where NVIDIA's has " +
              describe(avoided) +
              (avoided.harm == Harm::Hint ? ", which only tunes speed" : "; write a portable one"),
          Effect::GivesUp};
    // What only the oldest cards need is no loss.
    if (const Branch *oldest = oldest_.choice(conditional);
        chosen.hasCode || (oldest != nullptr && oldest->hasWork))
      return {};
    if (conditional.fillsFunction &&
        llvm::any_of(conditional.branches, std::mem_fn(&Branch::hasWork)))
      return {Severity::Error,
              gets + "is empty, so " + cite(conditional.function->name) +
                  " does nothing; write a portable one, or never call it",
              Effect::GivesUp};
    if (conditional.function == nullptr &&
        llvm::any_of(conditional.branches, std::mem_fn(&Branch::kernels)))
      return {Severity::Error,
              gets + "is empty, so the kernels and instances under this guard do not exist there",
              Effect::LacksKernels};
    return {};
  }

  SymbolTable &symbols_;
  Selection nvidiaOnly_;
  std::string target_;
  BranchEvaluator baseline_;
  BranchEvaluator host_;
  BranchEvaluator oldest_;
  Verdicts now_;
  Verdicts before_;
  llvm::DenseMap<const Guard *, Verdict> worstByGuard_;
};

} // namespace

std::map<std::size_t, FileGuards> chooseGuards(std::vector<std::unique_ptr<Outline>> outlines,
                                               const RuleSet &rules, const Target &target) {
  SymbolTable symbols(std::move(outlines), rules);
  joinAlikeGuards(symbols);
  const GuardSet nvidiaOnly = chooseNvidiaOnly(symbols);
  Reviewer reviewer(symbols, Selection(nvidiaOnly), target);
  std::map<std::size_t, FileGuards> result;
  for (const auto &outline : symbols.outlines())
    if (outline->isWhole && (!outline->conditionals.empty() || !outline->guards.empty()))
      result.emplace(outline->index, reviewer.review(*outline));
  return result;
}

} // namespace musaport::guards
