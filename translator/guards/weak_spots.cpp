#include "guards/weak_spots.h"

#include "base/finding.h"

#include <deque>

namespace musaport::guards {
namespace {

using Kind = Definition::Kind;

class Finder {
public:
  Finder(Program &program, CompilerPass level) : program_(program), level_(program, level) {
    // A card before all real ones shows which branch is the last resort.
    passes_.emplace_back(program, CompilerPass{level.musaArch, {110}, 1000, nullptr, false});
    for (const Card card : realCards())
      passes_.emplace_back(program, CompilerPass{level.musaArch, card, level.cuda});
    passes_.emplace_back(program, CompilerPass{level.musaArch, {9990}, 99000});
  }

  WeakSpots run() && {
    for (const auto &file : program_.symbols.outlines())
      for (const Conditional &conditional : file->conditionals)
        if (isGuarded(conditional))
          spots_.guarded.insert(&conditional);
    findGuardedIncludes();
    findTrappingDefinitions();
    for (const auto &file : program_.symbols.outlines())
      read(*file);
    for (const Conditional *conditional : spots_.guarded)
      findIdleBranches(*conditional);
    return std::move(spots_);
  }

private:
  bool isGuarded(const Conditional &conditional) {
    level_.isTaken(*conditional.branches.front());
    return !program_.constants.contains(conditional.branches.front()) &&
           llvm::any_of(conditional.branches, [&](const Branch *branch) {
             return llvm::any_of(passes_, [&](BranchEvaluator &pass) {
               return pass.isTaken(*branch) != level_.isTaken(*branch);
             });
           });
  }

  /// A header counts once all its includers do, so there is no cycle among them.
  void findGuardedIncludes() {
    llvm::DenseMap<std::size_t, std::pair<const Outline *, PointerList<const Branch>>> headers;
    std::vector<const Outline *> pending;
    for (const auto &file : program_.symbols.outlines()) {
      headers[file->index].first = file.get();
      pending.push_back(file.get());
    }
    for (const auto &file : program_.symbols.outlines())
      for (const auto &[index, site] : file->includeSites)
        headers[index].second.push_back(site);
    const auto isGuarded = [&](const Branch *site) {
      return spots_.guardedBranch(*site) != nullptr;
    };
    while (!pending.empty()) {
      const Outline *file = pending.back();
      pending.pop_back();
      if (file == nullptr || !file->isHeader || spots_.includingGuards.contains(file))
        continue;
      const PointerList<const Branch> &sites = headers[file->index].second;
      if (sites.empty() || sites.size() < file->includerCount || !llvm::all_of(sites, isGuarded))
        continue;
      program_.guardedIncludes[file] = sites;
      const Branch *guard = spots_.guardedBranch(*sites.front());
      spots_.includingGuards[file] = guard;
      for (const std::size_t index : file->includes)
        pending.push_back(headers.lookup(index).first);
    }
  }

  bool isEverLive(const Branch &branch) {
    return llvm::any_of(passes_, [&](BranchEvaluator &pass) { return pass.mayBeLive(branch); });
  }

  /// The outermost branch that has this one whenever it is compiled itself.
  const Branch &surelyWithin(const Branch &branch) {
    const Branch *at = &branch;
    while (at->conditional != nullptr && !spots_.guarded.contains(at->conditional) &&
           level_.isTaken(*at) == Truth::Yes)
      at = at->conditional->parent;
    return *at;
  }

  /// How a region stops the program for certain. Empty if it does not.
  std::string trapOf(const Region &region) {
    if (region.flaw.harm == Harm::Trap)
      return region.flaw.what;
    for (const Use &use : region.uses)
      if (const auto &all = use.symbol->definitions;
          !use.isUnsure && llvm::any_of(all, [&](auto *each) { return traps_.contains(each); }) &&
          llvm::all_of(all, [&](const Definition *each) {
            return traps_.contains(each) || each->kind == Kind::Undef || !isEverLive(*each->branch);
          }))
        for (const Definition *each : all)
          if (traps_.contains(each))
            return llvm::StringRef(traps_.at(each)).split(" (").first.str() + " (through " +
                   cite(each->name) + ")";
    return {};
  }

  void findTrappingDefinitions() {
    std::vector<const Region *> pending;
    for (const auto &file : program_.symbols.outlines())
      for (const Region &region : file->regions)
        if (region.flaw.harm == Harm::Trap)
          pending.push_back(&region);
    while (!pending.empty()) {
      const Region &region = *pending.back();
      pending.pop_back();
      const Definition *owner = region.owner;
      if (owner == nullptr || traps_.contains(owner) ||
          &surelyWithin(*region.branch) != &surelyWithin(*owner->branch))
        continue;
      std::string trap = trapOf(region);
      if (trap.empty())
        continue;
      traps_[owner] = std::move(trap);
      for (const Symbol *symbol : program_.symbols.symbolsOf(*owner))
        llvm::append_range(pending, symbol->users);
    }
  }

  void read(const Outline &file) {
    // A file that needs another library on every card will be ported to MUSA's by hand, so that
    // library is no reason to choose one.
    const bool needsLibrary = llvm::any_of(file.regions, [&](const Region &region) {
      return region.flaw.isLibrary && spots_.guardedBranch(*region.branch) == nullptr;
    });
    for (const Region &region : file.regions) {
      const Harm harm = region.flaw.harm;
      const Branch &branch = surelyWithin(*region.branch);
      // An #error that no guard selects is about the build's own macros.
      const bool isExcused =
          region.flaw.isLibrary
              ? needsLibrary
              : region.flaw.isErrorDirective && !spots_.guarded.contains(branch.conditional);
      if (harm != Harm::None && harm != Harm::Trap && !isExcused)
        spots_.flawed.push_back(&region);
      if (region.redefinesToolkit && spots_.guardedBranch(branch) != nullptr &&
          !level_.mayBeLive(branch))
        spots_.clashing.push_back(&region);
      if (spots_.guarded.contains(branch.conditional) && region.owner != nullptr &&
          region.owner == branch.conditional->function)
        if (const std::string trap = trapOf(region);
            !trap.empty() && trapping_.insert(&branch).second)
          spots_.gaps.push_back({&branch, region.owner, "gives up with " + trap});
    }
    // What only older cards define stands in for something that the toolkit has for newer ones.
    for (const Definition &definition : file.definitions)
      if (definition.kind != Kind::Undef && spots_.guardedBranch(*definition.branch) != nullptr &&
          !passes_.front().mayBeLive(*definition.branch) &&
          program_.rules.findName(definition.name) == nullptr && isEverLive(*definition.branch))
        spots_.optional.push_back(&definition);
  }

  void findIdleBranches(const Conditional &conditional) {
    const Branch *oldest = passes_.front().choice(conditional);
    Deeds rest = conditional.function != nullptr ? conditional.function->deeds : Deeds();
    // The branch that does most, of those that some card gets.
    const Branch *best = conditional.branches.front();
    const auto merit = [&](const Branch *branch) {
      const Deeds &deeds = branch->deeds;
      return std::tuple(isEverLive(*branch), deeds.count(Deed::Kernel), deeds.works(),
                        deeds.has(Deed::Output), deeds.has(Deed::Instruction));
    };
    llvm::StringMap<const Definition *> working;
    for (const Branch *branch : conditional.branches) {
      rest = rest - branch->deeds;
      best = std::max(best, branch, [&](auto *a, auto *b) { return merit(a) < merit(b); });
      for (const Definition *each : branch->definitions)
        if (!traps_.contains(each) && each->kind != Kind::Undef && isEverLive(*branch))
          if (const Definition *&twin = working[each->name]; twin == nullptr || each->deeds.works())
            twin = each;
    }
    for (const Branch *branch : conditional.branches) {
      if (!isEverLive(*branch) || trapping_.contains(branch))
        continue;
      if (conditional.function == nullptr)
        findIdleDefinitions(*branch, working);
      // What only the oldest cards need is a workaround, and no loss.
      if (oldest != nullptr && (oldest->deeds.works() || oldest->deeds.has(Deed::Kernel)) &&
          !best->deeds.has(Deed::Output))
        continue;
      if (conditional.function != nullptr) {
        const bool isLastResort = branch == oldest;
        if (std::string what =
                idlenessOf(*conditional.function, branch->deeds, best->deeds, rest, isLastResort);
            !what.empty())
          spots_.gaps.push_back({branch, conditional.function, std::move(what)});
      } else if (best->deeds.has(Deed::Kernel) && branch->regions.empty() &&
                 branch->conditionals.empty()) {
        spots_.gaps.push_back(
            {branch, nullptr,
             "is empty, so the kernels and instances under this guard do not exist there",
             best->deeds.count(Deed::Kernel)});
      }
    }
  }

  /// Says how a function's branch does too little, beside the best other branch and the function's
  /// other code. Empty if it may be all that its cards need.
  static std::string idlenessOf(const Definition &function, const Deeds &own, const Deeds &other,
                                const Deeds &rest, bool isLastResort) {
    const char *stub = "is a stub, which gives a constant in place of a result";
    const std::string doesNothing = ", so " + cite(function.name) + " does nothing";
    if (!own.isIdle() || function.isConstexpr)
      return {};
    const bool replacesWork = other.works() || (isLastResort && rest.works());
    if (own.givesZero() && replacesWork)
      return stub;
    if (own.has(Deed::Leave) && replacesWork)
      return "is empty but for a return" + doesNothing;
    if (!other.works())
      return {};
    const bool isWholeFunction = !rest.works();
    if (own.has(Deed::Constant))
      return other.has(Deed::Output) || (isWholeFunction && other.has(Deed::Instruction)) ? stub
                                                                                          : "";
    if (isWholeFunction)
      return "is empty" + doesNothing;
    return other.has(Deed::Output) ? "is empty, where other cards compute a value" : "";
  }

  /// `#if ... void mma() { asm(...); } #else void mma() {} #endif`, and the same with a trap.
  void findIdleDefinitions(const Branch &branch,
                           const llvm::StringMap<const Definition *> &working) {
    for (const Definition *own : branch.definitions) {
      const Definition *twin = working.lookup(own->name);
      if (twin != nullptr && twin->branch == &branch)
        continue;
      // A helper may be empty because newer cards need no workaround, and a macro mostly is.
      const bool isMissed =
          twin != nullptr && !own->isConstexpr && own->deeds.isIdle() && twin->deeds.works() &&
          (own->isKernel || own->deeds.givesZero() || twin->deeds.has(Deed::Output) ||
           (own->kind == Kind::Function && twin->branch->deeds.has(Deed::Instruction)));
      if (traps_.contains(own) && (twin != nullptr || own->isKernel))
        spots_.gaps.push_back({&branch, own, "gives up with " + traps_.at(own)});
      else if (isMissed)
        spots_.gaps.push_back({&branch, own,
                               (own->deeds.givesZero() || own->deeds.has(Deed::Constant)
                                    ? "gives up with a stub for "
                                    : "gives up with an empty ") +
                                   cite(own->name)});
    }
  }

  Program &program_;
  BranchEvaluator level_;
  std::deque<BranchEvaluator> passes_;
  /// The functions and macros that always stop the program, and how.
  llvm::DenseMap<const Definition *, std::string> traps_;
  llvm::DenseSet<const Branch *> trapping_;
  WeakSpots spots_;
};

} // namespace

const Branch *WeakSpots::guardedBranch(const Branch &branch) const {
  for (const Branch *at = &branch; at->conditional != nullptr; at = at->conditional->parent)
    if (guarded.contains(at->conditional))
      return at;
  return includingGuards.lookup(branch.file);
}

WeakSpots findWeakSpots(Program &program, CompilerPass level) {
  return Finder(program, level).run();
}

} // namespace musaport::guards
