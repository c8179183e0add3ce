#include "guards/trial.h"

#include "base/finding.h"

namespace musaport::guards {
namespace {

/// Tokens do not tell which overload a call means.
enum class Overloads : std::uint8_t { AnyHarms, AllMustHarm };

bool startsWork(const Definition &definition) {
  return definition.isKernel || definition.isImplicit;
}

class Spreader {
public:
  Spreader(const SymbolTable &symbols, BranchEvaluator &device)
      : symbols_(symbols), device_(device) {}

  /// Adds all that calls the code which `harmed` has so far. Each definition is visited once.
  void spread(Harmed &harmed, Overloads overloads) {
    llvm::DenseMap<const Definition *, const Region *> sources;
    const auto addOwner = [&](const Region *region) {
      if (region->owner != nullptr && harmed.definitions.insert(region->owner))
        sources[region->owner] = region;
    };
    llvm::for_each(llvm::make_first_range(harmed.regions), addOwner);
    llvm::DenseMap<const Symbol *, std::ptrdiff_t> counts;
    for (std::size_t i = 0; i < harmed.definitions.size(); ++i) {
      const Definition &definition = *harmed.definitions[i];
      const auto symbols = symbols_.symbolsOf(definition);
      if (startsWork(definition)) {
        ++(definition.isKernel ? harmed.kernels : harmed.implicit);
        continue;
      }
      harmed.others += symbols.empty() && definition.kind == Definition::Kind::Function ? 1 : 0;
      const Region *source = sources.lookup(&definition);
      const Cause cause{harmed.regions.lookup(source).flaw, &definition, source};
      for (const Symbol *symbol : symbols) {
        const auto [left, isNew] = counts.try_emplace(symbol, 1);
        if (isNew && overloads == Overloads::AllMustHarm)
          left->second = llvm::count_if(symbol->definitions, [&](const Definition *each) {
            return each->kind != Definition::Kind::Undef && device_.mayBeLive(*each->branch);
          });
        if (--left->second != 0)
          continue;
        for (const Region *user : symbol->users)
          if (device_.mayBeLive(*user->branch) && harmed.regions.insert({user, cause}).second)
            addOwner(user);
      }
    }
  }

  /// The harmed definitions that kernels reach.
  static llvm::SetVector<const Definition *> reachedByKernels(const Harmed &harmed) {
    llvm::SetVector<const Definition *> reached;
    for (const Definition *definition : harmed.definitions)
      if (startsWork(*definition))
        reached.insert(definition);
    for (std::size_t i = 0; i < reached.size(); ++i)
      for (const Region *region : reached[i]->regions)
        if (harmed.regions.contains(region))
          for (const Use &use : region->uses)
            for (const Definition *callee : use.symbol->definitions)
              if (harmed.definitions.contains(callee))
                reached.insert(callee);
    return reached;
  }

private:
  const SymbolTable &symbols_;
  BranchEvaluator &device_;
};

void addMissingNames(Program &program, const WeakSpots &spots, CompilerPass pass, Trial &trial) {
  // Tokens tell a variable's declaration too poorly to refuse a card for it. So one counts only
  // where a guard that departs takes it away.
  pass.departed = nullptr;
  BranchEvaluator card(program, pass);
  const SymbolTable &symbols = program.symbols;
  llvm::DenseSet<const Symbol *> seen;
  const auto isLive = [&](const Definition *each) {
    return each->kind != Definition::Kind::Undef && trial.device.mayBeLive(*each->branch);
  };
  for (const Definition *definition : spots.optional)
    for (const Symbol *symbol : symbols.symbolsOf(*definition))
      if ((definition->kind != Definition::Kind::Variable || card.mayBeLive(*definition->branch)) &&
          !symbol->isGuess && seen.insert(symbol).second &&
          llvm::none_of(symbol->definitions, isLive))
        for (const Region *user : symbol->users)
          // A macro's body is not compiled by itself.
          if (trial.device.mayBeLive(*user->branch) &&
              (user->owner == nullptr || user->owner->kind != Definition::Kind::Macro))
            trial.blocked.regions.insert({user, {nullptr, definition}});
}

} // namespace

std::string Cause::describe() const {
  if (flaw == nullptr)
    return callee == nullptr
               ? cite(through->name) + " without its definition"
               : "a name without its definition (through " + cite(through->name) + ")";
  return flaw->what + (through != nullptr ? " (through " + cite(through->name) + ")" : "");
}

Trial::Trial(Program &program, const WeakSpots &spots, CompilerPass pass) : device(program, pass) {
  static const Flaw clash{.harm = Harm::Blocked,
                          .what = "a second definition of one of MUSA's functions",
                          .isErrorDirective = true};
  for (const Region *region : spots.flawed) {
    const Flaw &flaw = region->flaw;
    if (device.mayBeLive(*region->branch))
      (flaw.harm == Harm::Blocked ? blocked : emulated).regions.insert({region, {&flaw}});
  }
  for (const Region *region : spots.clashing)
    if (device.mayBeLive(*region->branch))
      blocked.regions.insert({region, {&clash}});
  addMissingNames(program, spots, pass, *this);
  errors = static_cast<unsigned>(blocked.regions.size());

  for (const Gap &gap : spots.gaps) {
    if (device.isTaken(*gap.branch) != Truth::Yes || !device.mayBeLive(*gap.branch))
      continue;
    gaps.push_back(&gap);
    givingUp.kernels += gap.missingKernels;
    if (gap.owner != nullptr)
      givingUp.definitions.insert(gap.owner);
  }
  surelyGivingUp = givingUp;
  Spreader spreader(program.symbols, device);
  spreader.spread(blocked, Overloads::AllMustHarm);
  spreader.spread(surelyGivingUp, Overloads::AllMustHarm);
  spreader.spread(givingUp, Overloads::AnyHarms);
  spreader.spread(emulated, Overloads::AnyHarms);
  const auto reached = Spreader::reachedByKernels(givingUp);
  gapsInKernels = static_cast<unsigned>(
      llvm::count_if(gaps, [&](const Gap *gap) { return reached.contains(gap->owner); }));
}

} // namespace musaport::guards
