#include "guards/outline/branch_evaluator.h"
#include "rules/questions.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace musaport::guards {
namespace {

bool isDefaultOf(llvm::StringRef name, const Branch &branch) {
  return branch.definesItsTest &&
         llvm::any_of(branch.definitions,
                      [&](const Definition *definition) { return definition->name == name; });
}

bool haveOneBody(const Definition &one, const Definition &other) {
  return one.macro != nullptr && other.macro != nullptr && one.macro->meansTheSameAs(*other.macro);
}

} // namespace

Truth BranchEvaluator::isTaken(const Branch &branch) {
  if (branch.conditional == nullptr)
    return Truth::Yes;
  if (const auto found = program_.constants.find(&branch); found != program_.constants.end())
    return found->second;
  constexpr int deepest = 200;
  // Maybe also answers a condition that depends on itself, through an include cycle.
  if (const auto found = taken_.find(&branch); found != taken_.end() || depth_ == deepest) {
    dependsOnPass_ = true;
    return found != taken_.end() ? found->second : Truth::Maybe;
  }
  ++depth_;
  const bool outerDepends = std::exchange(dependsOnPass_, false);
  Truth isOpen = Truth::Yes;
  for (const Branch *each : branch.conditional->branches)
    taken_[each] = Truth::Maybe;
  for (const Branch *each : branch.conditional->branches) {
    const Truth holds = isOpen == Truth::No ? Truth::No : evaluate(*each);
    taken_[each] = std::min(isOpen, holds);
    isOpen = std::min(isOpen, negated(holds));
  }
  if (!dependsOnPass_)
    for (const Branch *each : branch.conditional->branches)
      program_.constants[each] = taken_.at(each);
  dependsOnPass_ |= outerDepends;
  --depth_;
  return taken_.at(&branch);
}

Truth BranchEvaluator::isLive(const Branch &branch) {
  Truth truth = Truth::Yes;
  for (const Branch *at = &branch; at->conditional != nullptr && truth != Truth::No;
       at = at->conditional->parent)
    truth = std::min(truth, isTaken(*at));
  return truth;
}

bool BranchEvaluator::mayBeIncluded(const Outline &file) {
  const auto sites = program_.guardedIncludes.find(&file);
  if (sites == program_.guardedIncludes.end())
    return true;
  if (const auto known = included_.find(&file); known != included_.end())
    return known->second;
  const bool isIncluded =
      llvm::any_of(sites->second, [&](const Branch *site) { return mayBeLive(*site); });
  return included_[&file] = isIncluded;
}

const Branch *BranchEvaluator::choice(const Conditional &conditional) {
  const auto found = llvm::find_if(
      conditional.branches, [&](const Branch *branch) { return isTaken(*branch) == Truth::Yes; });
  return found != conditional.branches.end() ? *found : nullptr;
}

/// What names mean in the condition of one branch.
class BranchEvaluator::Environment : public ConditionEnvironment {
public:
  Environment(BranchEvaluator &evaluator, const Branch &branch)
      : evaluator_(evaluator), rules_(evaluator.program_.rules), pass_(evaluator.pass_),
        where_(branch) {}

  Definitions definitionsOf(const Use &use) override {
    const Definition *definition = lookUp(use.name.text).definition;
    if (definition == nullptr || definition->macro == nullptr)
      return {};
    bodies_[definition->macro.get()] = &definition->body;
    return {definition->macro.get()};
  }

  std::optional<int> builtInValue(const ExpandedToken &name) override {
    const std::optional<BuiltIn> macro = builtIn(name);
    return macro ? std::optional(macro->value) : std::nullopt;
  }

  Truth isDefined(const ExpandedToken &name) override {
    if (const std::optional<BuiltIn> macro = builtIn(name))
      return macro->isDefined ? Truth::Yes : Truth::No;
    return lookUp(name.text).isDefined;
  }

private:
  struct BuiltIn {
    bool isDefined = false;
    int value = 0;
  };
  struct MacroState {
    Truth isDefined;
    /// Null unless it can only have one body.
    const Definition *definition = nullptr;
  };

  /// The value of one of the compiler's or the toolkit's macros. Empty for any other name.
  [[nodiscard]] std::optional<BuiltIn> builtIn(const ExpandedToken &name) const {
    const Macro *writtenIn = name.origins.front().macro;
    const Expression &home = writtenIn != nullptr ? *bodies_.at(writtenIn) : where_.condition;
    // No edit reaches a guard macro whose name is pasted together.
    const bool staysCudas =
        home.keepsCudaMacros || (name.isPasted() && findGuardMacro(name.text) != nullptr);
    if (const GuardMacro *macro = findGuardMacro(name.text))
      return name.text == macro->cuda && staysCudas ? BuiltIn{} : read(*macro, name.text, home);
    if (name.text == "__MUSA_ARCH__") {
      evaluator_.dependsOnPass_ = true;
      return BuiltIn{pass_.musaArch != 0, pass_.musaArch};
    }
    if (name.text == "MUSART_VERSION" || name.text == "MUSA_VERSION")
      return BuiltIn{true, rules_.sdk().valueOf(name.text)};
    if (name.text == "__CUDACC__" || name.text == "__CUDA__")
      return staysCudas ? BuiltIn{} : BuiltIn{true, 1};
    if (llvm::is_contained({"__MUSACC__", "__MUSA__", "__clang__"}, name.text))
      return BuiltIn{true, 1};
    if (name.text.starts_with("__CUDA_ARCH_") || name.text == "__NVPTX__")
      return BuiltIn{};
    return std::nullopt;
  }

  /// As support/guards.h defines it. `name` is one of the macro's three.
  [[nodiscard]] BuiltIn read(const GuardMacro &macro, llvm::StringRef name,
                             const Expression &home) const {
    evaluator_.dependsOnPass_ = true;
    const Guard *guard = home.guards.at(static_cast<std::size_t>(macro.family));
    if (guard != nullptr && !guard->isFixed)
      evaluator_.read_.insert(guard);
    const bool readsZero =
        name == macro.nvidiaOnly ||
        (guard != nullptr && name == macro.cuda &&
         (guard->excludesClang || (pass_.departed != nullptr && pass_.departed->contains(guard))));
    if (macro.family == GuardFamily::Compiler)
      return readsZero || !pass_.isGpuCompiler ? BuiltIn{} : BuiltIn{true, 1};
    if (macro.family == GuardFamily::Version)
      return {true, readsZero ? 0 : Version::ofCuda(pass_.cuda).valueOf(macro.cuda)};
    const Card card = pass_.card;
    if (macro.hasTwin())
      return {pass_.musaArch != 0, readsZero || pass_.musaArch == 0 ? 0 : card.arch};
    if (macro.cuda == "__CUDA_ARCH_LIST__")
      return readsZero ? BuiltIn{} : BuiltIn{true, card.arch};
    if (readsZero || pass_.musaArch == 0 || !card.isSpecific)
      return {};
    if (!macro.cuda.contains("_FEAT_"))
      return {true, card.arch};
    return macro.cuda.contains("_SM" + std::to_string(card.arch / 10) + "_") ? BuiltIn{true, 1}
                                                                             : BuiltIn{};
  }

  /// Its only definition that the pass compiles, or null.
  const Definition *findConstant(llvm::StringRef name) {
    const Symbol *symbol = evaluator_.program_.symbols.find(keyOfConstant(name), *where_.file);
    const Definition *found = nullptr;
    for (const Definition *each :
         symbol != nullptr ? symbol->definitions : PointerList<const Definition>())
      if (evaluator_.isLive(*each->branch) != Truth::No && std::exchange(found, each) != nullptr)
        return nullptr;
    return found;
  }

  MacroState lookUp(llvm::StringRef name) {
    if (const Definition *constant = where_.conditional->isStatement ? findConstant(name) : nullptr)
      return {Truth::Yes, constant};
    const Symbol *symbol = evaluator_.program_.symbols.find(keyOf(name), *where_.file);
    const bool isDefault = isDefaultOf(name, where_);
    MacroState state{Truth::No};
    bool isKnown = isDefault || isOtherVendorsMacro(rules_, name);
    bool isAmbiguous = false;
    if (symbol != nullptr && !(symbol->isGuess && isKnown)) {
      for (const Definition *definition : symbol->definitions) {
        const Outline &home = *definition->branch->file;
        if (definition->kind > Definition::Kind::Undef ||
            (&home == where_.file && definition->body.offset > where_.condition.offset))
          continue;
        const Truth isLive =
            std::min(evaluator_.isLive(*definition->branch),
                     symbol->isGuess && !home.isHeader ? Truth::Maybe : Truth::Yes);
        const bool defines = definition->kind == Definition::Kind::Macro;
        isKnown |= defines;
        state.isDefined = defines ? std::max(state.isDefined, isLive)
                                  : std::min(state.isDefined, negated(isLive));
        if (state.isDefined == Truth::No) {
          state.definition = nullptr;
          isAmbiguous = false;
        } else if (defines && isLive != Truth::No) {
          isAmbiguous |=
              state.definition != nullptr && !haveOneBody(*state.definition, *definition);
          state.definition = definition;
        }
      }
    }
    if (!isKnown)
      return {Truth::Maybe};
    return {state.isDefined, isAmbiguous ? nullptr : state.definition};
  }

  BranchEvaluator &evaluator_;
  const RuleSet &rules_;
  CompilerPass pass_;
  const Branch &where_;
  /// The bodies of the macros that have been expanded.
  llvm::SmallDenseMap<const Macro *, const Expression *> bodies_;
};

Truth BranchEvaluator::evaluate(const Branch &branch) {
  if (branch.condition.words.empty())
    return Truth::Yes;
  llvm::SmallVector<WrittenToken, 16> condition;
  for (const std::string &word : branch.condition.words)
    condition.push_back({word});
  Environment environment(*this, branch);
  return evaluateCondition(condition, environment);
}

} // namespace musaport::guards
