#include "guards/guards.h"

#include "guards/choice.h"
#include "guards/like_tests.h"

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
  Reviewer(Links &links, const SiteSet &nvidiaOnly, const Target &target)
      : links_(links), nvidiaOnly_(nvidiaOnly), target_(target.name),
        baseline_(links, {target.arch, target.level}, {}), host_(links, {}, nvidiaOnly),
        oldest_(links, {target.arch, 110}, {}),
        now_(links, {target.arch, target.level}, nvidiaOnly, baseline_),
        before_(links, {target.arch, target.level}, {}, baseline_) {}

  FileGuards review(const Outline &outline) {
    FileGuards result;
    for (const Chain &chain : outline.chains) {
      for (const Branch *branch : chain.branches)
        if (chain.knowsMusa && !branch->condition.words.empty())
          result.kept.insert(branch->condition.offset);
      if (!links_.sitesOf(chain).empty())
        review(chain, result);
    }
    reviewRivals(outline, result);
    for (const std::vector<Test> &tests : findLikeTests(outline))
      reviewLikeTests(tests, result);
    for (const Site &site : outline.sites)
      if (nvidiaOnly_.contains(&site))
        review(site, result);
    result.offDevice = sortedApart(std::move(result.offDevice));
    result.unreached = sortedApart(std::move(result.unreached));
    return result;
  }

private:
  static void reviewRivals(const Outline &outline, FileGuards &result) {
    bool hasWarnedOfBoth = false;
    for (const Chain &chain : outline.chains) {
      if (chain.rival == nullptr || (!chain.knowsMusa && std::exchange(hasWarnedOfBoth, true)))
        continue;
      result.findings.push_back(
          {chain.offset(), Family::Compiler, Severity::Warning,
           chain.knowsMusa
               ? "this block stays CUDA's, because the file has a separate one for MUSA in "
                 "its place. The shim reads both; join them with #elif, MUSA's first"
               : "this block is now for MUSA, and the file has a separate one for MUSA too, "
                 "so mcc gets both. Check that they agree"});
    }
  }

  void reviewLikeTests(llvm::ArrayRef<Test> tests, FileGuards &result) {
    const auto readsZero = [&](const Test &test) {
      return nvidiaOnly_.contains(test.site) &&
             now_.preprocessor().isTaken(*test.branch) != baseline_.isTaken(*test.branch);
    };
    const auto *changed = llvm::find_if(tests, readsZero);
    if (changed != tests.end() && llvm::any_of(tests, [&](const Test &test) {
          return !nvidiaOnly_.contains(test.site) &&
                 now_.preprocessor().isLive(*test.branch->chain->parent) != Truth::No;
        }))
      // A place gets only one finding, and the guard's first character has the note on why it reads
      // 0. So this warning stands one character later.
      result.findings.push_back(
          {changed->site->span.begin + 1, changed->site->family, Severity::Warning,
           "under MUSA, this test has another answer than the same test elsewhere in "
           "the file, since neither answer serves both. Check that their branches fit together"});
  }

  void review(const Site &site, FileGuards &result) {
    result.nvidiaOnly.at(static_cast<std::size_t>(site.family)).push_back(site.span);
    Verdict worst;
    for (const Target &target : targets) {
      Preprocessor baseline(links_, {target.arch, target.level}, {});
      Verdicts all(links_, {target.arch, target.level}, {}, baseline);
      for (const Chain *chain : links_.chainsOf(site))
        for (const Branch *branch : chain->branches)
          if (const Verdict verdict = all.of(*branch); verdict.harm > worst.harm)
            worst = verdict;
    }
    std::string reason =
        "the code that it selects has " + (worst.harm != Harm::None ? describe(worst) : "");
    if (worst.harm == Harm::None)
      reason = site.family == Family::Compiler
                   ? "mcc is a Clang, which this code tells from nvcc"
                   : "the code that it selects goes with other NVIDIA-only code";
    result.findings.push_back({site.span.begin, site.family, Severity::Note,
                               std::string(site.family == Family::Compiler ? "this test is false"
                                                                           : "this guard reads 0") +
                                   " under MUSA, because " + reason});
  }

  void review(const Chain &chain, FileGuards &result) {
    for (const Branch *branch : chain.branches) {
      if (chain.isStatement || now_.preprocessor().isTaken(*branch) != Truth::No)
        continue;
      result.offDevice.push_back(branch->body);
      if (host_.isTaken(*branch) == Truth::No)
        result.unreached.push_back(branch->body);
    }
    const Branch *chosen = now_.preprocessor().choice(chain);
    if (chosen == nullptr || now_.preprocessor().isLive(*chosen) == Truth::No)
      return;
    const auto sites = links_.sitesOf(chain);
    const Family family = (*std::ranges::min_element(sites, {}, &Site::family))->family;
    if (auto [severity, message] = judge(chain, *chosen); !message.empty())
      result.findings.push_back({chain.offset(), family, severity, std::move(message)});
  }

  /// The worst in a branch, but for what an inner guard answers for.
  Verdict ownVerdict(const Branch &top) {
    Verdict worst;
    for (std::vector<const Branch *> pending{&top}; !pending.empty();) {
      const Branch &branch = *pending.back();
      pending.pop_back();
      const bool isCertain = now_.preprocessor().isTaken(branch) == Truth::Yes;
      for (const Stretch *stretch : branch.stretches)
        if (const Verdict verdict = now_.of(*stretch); verdict.harm > worst.harm && isCertain)
          worst = verdict;
      for (const Chain *chain : branch.chains)
        if (isCertain && links_.sitesOf(*chain).empty())
          llvm::append_range(pending, chain->branches);
    }
    return worst;
  }

  std::pair<Severity, std::string> judge(const Chain &chain, const Branch &chosen) {
    const std::string gets = "the branch that " + target_ + " gets ";
    const Verdict verdict = ownVerdict(chosen);
    if (verdict.harm > Harm::Trap)
      return {Severity::Error, gets + "has " + describe(verdict) +
                                   ", and no portable one can take its place; write one"};
    const Branch *lost = findLostWork(chain, now_);
    const Verdict avoided = lost != nullptr ? before_.of(*lost) : Verdict();
    if (verdict.harm == Harm::Trap)
      return {Severity::Error, gets + "gives up with " + describe(verdict) +
                                   "; write a portable one, or never call this code"};
    if (lost != nullptr && chain.function != nullptr && avoided.harm != Harm::None)
      return {
          avoided.harm == Harm::Hint ? Severity::Warning : Severity::Error,
          gets + (chosen.hasCode ? "is a stub" : "is empty") + ", where NVIDIA's has " +
              describe(avoided) +
              (avoided.harm == Harm::Hint ? ", which only tunes speed" : "; write a portable one")};
    // What only the oldest cards need is no loss.
    if (const Branch *oldest = oldest_.choice(chain);
        chosen.hasCode || (oldest != nullptr && oldest->hasWork))
      return {};
    if (chain.fillsFunction && llvm::any_of(chain.branches, std::mem_fn(&Branch::hasWork)))
      return {Severity::Error, gets + "is empty, so " + cite(chain.function->name) +
                                   " does nothing; write a portable one, or never call it"};
    if (chain.function == nullptr && llvm::any_of(chain.branches, std::mem_fn(&Branch::kernels)))
      return {Severity::Error,
              gets + "is empty, so the kernels and instances under this guard do not exist there"};
    return {};
  }

  Links &links_;
  const SiteSet &nvidiaOnly_;
  std::string target_;
  Preprocessor baseline_;
  Preprocessor host_;
  Preprocessor oldest_;
  Verdicts now_;
  Verdicts before_;
};

} // namespace

std::map<std::size_t, FileGuards> settleGuards(std::vector<std::unique_ptr<Outline>> outlines,
                                               const Target &target) {
  Links links(std::move(outlines));
  const SiteSet nvidiaOnly = chooseNvidiaOnly(links);
  Reviewer reviewer(links, nvidiaOnly, target);
  std::map<std::size_t, FileGuards> result;
  for (const auto &outline : links.outlines())
    if (!outline->chains.empty() || !outline->sites.empty())
      result.emplace(outline->index, reviewer.review(*outline));
  return result;
}

} // namespace musaport::guards
