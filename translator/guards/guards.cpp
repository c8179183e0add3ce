#include "guards/guards.h"

#include "guards/choice.h"
#include "guards/outline/outliner.h"

namespace musaport::guards {
namespace {

CompilerPass onHost(CompilerPass pass) {
  pass.musaArch = 0;
  return pass;
}

/// Reports on the branches that the target gets.
class Reviewer {
public:
  Reviewer(const Survey &survey, Program &program, const WeakSpots &spots, const Choice &choice)
      : survey_(survey), program_(program), spots_(spots), departures_(choice.departures),
        pass_{survey.options.target.arch, choice.portedAs.card, choice.portedAs.cuda,
              &departures_.guards},
        trial_(program, spots, pass_), host_(program, onHost(pass_)),
        gets_("the branch that " + survey.options.target.name.str() + " gets ") {}

  std::map<std::size_t, FileGuards> run() && {
    for (const auto &[region, cause] : trial_.blocked.regions)
      reportBlocked(*region, cause);
    for (const Gap *gap : trial_.gaps)
      report(*gap->branch, gap->owner,
             gap->what + (gap->owner != nullptr ? "; write a portable one, or never call it" : ""),
             gap->owner != nullptr ? Effect::GivesUp : Effect::LacksKernels);
    for (const auto &outline : program_.symbols.outlines())
      if (!outline->conditionals.empty() || !outline->guards.empty() ||
          spots_.includingGuards.contains(outline.get()))
        review(*outline, files_[outline->index]);
    return std::move(files_);
  }

private:
  void review(const Outline &outline, FileGuards &result) {
    bool hasWarnedOfBoth = false;
    for (const Conditional &conditional : outline.conditionals) {
      for (const Branch *branch : conditional.branches)
        noteBranch(*branch, result);
      if (conditional.musaTwin != nullptr &&
          (conditional.knowsMusa || !std::exchange(hasWarnedOfBoth, true)))
        result.findings.push_back(
            {conditional.offset(), GuardFamily::Compiler, Severity::Warning,
             conditional.knowsMusa
                 ? "this block stays CUDA's, because the file has a separate one for MUSA in "
                   "its place. The shim reads both; join them with #elif, MUSA's first"
                 : "this block is now for MUSA, and the file has a separate one for MUSA too, "
                   "so mcc gets both. Check that they agree"});
    }
    for (const Guard &guard : outline.guards) {
      if (!guard.excludesClang && !departures_.guards.contains(&guard))
        continue;
      result.nvidiaOnly.at(static_cast<std::size_t>(guard.family)).push_back(guard.span);
      // A place gets only one finding of a kind, and the first character may have an error.
      result.findings.push_back(
          guard.excludesClang
              ? GuardFinding{guard.span.begin, guard.family, Severity::Note,
                             "this test is false under MUSA, because mcc is a Clang, which this "
                             "code tells from nvcc"}
              : GuardFinding{guard.span.begin + 1, guard.family, Severity::Warning,
                             describeDeparture(guard)});
    }
    if (!trial_.device.mayBeIncluded(outline)) {
      result.skipped = result.offDevice = {wholeFile};
      if (!host_.mayBeIncluded(outline))
        result.unreached = {wholeFile};
    }
    result.offDevice = sortedApart(std::move(result.offDevice));
    result.unreached = sortedApart(std::move(result.unreached));
    result.skipped = sortedApart(std::move(result.skipped));
    std::ranges::sort(result.taken);
  }

  void noteBranch(const Branch &branch, FileGuards &result) {
    const Conditional &conditional = *branch.conditional;
    if (conditional.knowsMusa && !branch.condition.words.empty())
      result.kept.insert(branch.condition.offset);
    const Truth isTaken = conditional.isStatement ? Truth::Maybe : trial_.device.isTaken(branch);
    if (isTaken == Truth::Yes)
      result.taken.push_back(branch.body.begin);
    if (isTaken != Truth::No)
      return;
    result.skipped.push_back(branch.body);
    if (!spots_.guarded.contains(&conditional) && !hasOwnGuard(conditional))
      return;
    result.offDevice.push_back(branch.body);
    if (host_.isTaken(branch) == Truth::No)
      result.unreached.push_back(branch.body);
  }

  static bool hasOwnGuard(const Conditional &conditional) {
    return llvm::any_of(conditional.branches, [](const Branch *branch) {
      return llvm::any_of(branch->condition.guards, std::identity());
    });
  }

  std::string describeDeparture(const Guard &guard) {
    const auto &[region, cause] = departures_.reasons.at(&guard);
    const Conditional &conditional = *spots_.guardedBranch(*region->branch)->conditional;
    std::string as = guard.family == GuardFamily::Version    ? "with a CUDA before 11.0"
                     : guard.family == GuardFamily::Compiler ? "under another compiler"
                                                             : "on a card before sm_60";
    const Branch *now = trial_.device.choice(conditional);
    for (const Card card : realCards())
      if (BranchEvaluator other(program_, {pass_.musaArch, card, pass_.cuda});
          card.arch < pass_.card.arch && !card.isEmbedded() && other.choice(conditional) == now &&
          !other.mayBeLive(*region->branch))
        as = "on " + card.name();
    const Entry &entry = survey_.tree.entries()[conditional.parent->file->index];
    return "no card compiles the whole tree, so this guard reads 0 under MUSA. The code at " +
           entry.name().str() + ":" + std::to_string(conditional.line) + " now runs as " + as +
           ", since " + pass_.card.name() + "'s has " + cause.describe() +
           ". The rest runs as on " + pass_.card.name() + "; check that they fit together";
  }

  /// Only what a guard's branch compiles for certain is the guard's fault.
  void reportBlocked(const Region &region, const Cause &cause) {
    const Branch *at = region.branch;
    while (at->conditional != nullptr && !spots_.guarded.contains(at->conditional) &&
           trial_.device.isTaken(*at) == Truth::Yes)
      at = at->conditional->parent;
    const bool isUnreported =
        cause.callee == nullptr && (cause.flaw == nullptr || cause.flaw->isErrorDirective);
    if (spots_.guarded.contains(at->conditional) && trial_.device.isTaken(*at) == Truth::Yes)
      report(*at, region.owner,
             "has " + cause.describe() + ", and no portable one can take its place; write one",
             isUnreported ? Effect::DoesNotCompile : Effect::None);
  }

  /// A conditional gets one finding, with all the definitions that have its effect.
  void report(const Branch &branch, const Definition *culprit, const std::string &what,
              Effect effect) {
    const Conditional &conditional = *branch.conditional;
    std::vector<GuardFinding> &findings = files_[branch.file->index].findings;
    const auto [known, isNew] = reported_.try_emplace(&conditional, findings.size());
    if (isNew) {
      BranchEvaluator reader(program_, pass_);
      reader.isTaken(branch);
      GuardFamily family = reader.guardsRead().empty() ? GuardFamily::Arch : GuardFamily::Compiler;
      for (const Guard *guard : reader.guardsRead())
        family = std::min(family, guard->family);
      findings.push_back({conditional.offset(), family, Severity::Error, gets_ + what, effect});
    }
    GuardFinding &finding = findings[known->second];
    if (culprit != nullptr && conditional.function == nullptr && finding.effect == effect &&
        effect != Effect::None)
      finding.culprits.push_back(culprit->body.offset);
  }

  const Survey &survey_;
  Program &program_;
  const WeakSpots &spots_;
  const Departures &departures_;
  CompilerPass pass_;
  Trial trial_;
  BranchEvaluator host_;
  std::string gets_;
  std::map<std::size_t, FileGuards> files_;
  llvm::DenseMap<const Conditional *, std::size_t> reported_;
};

} // namespace

TreeGuards settleGuards(const Survey &survey, const Index &index, unsigned jobs) {
  Program program{SymbolTable(outlineTree(survey, index, jobs), survey.includeGraph), survey.rules};
  const Target &target = survey.options.target;
  const CompilerPass level{
      target.arch, {target.level}, survey.rules.cudaVersion().valueOf("CUDART_VERSION")};
  const WeakSpots spots = findWeakSpots(program, level);
  const Choice choice = chooseCard(survey, program, spots, level);
  return {choice.portedAs, Reviewer(survey, program, spots, choice).run()};
}

} // namespace musaport::guards
