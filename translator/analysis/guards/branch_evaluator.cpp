#include "analysis/guards/branch_evaluator.h"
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

} // namespace

Truth BranchEvaluator::isTaken(const Branch &branch) {
  if (branch.conditional == nullptr)
    return Truth::Yes;
  constexpr int deepest = 200;
  // Maybe also answers a condition that depends on itself, through an include cycle.
  if (const auto found = taken_.find(&branch); found != taken_.end() || depth_ == deepest)
    return found != taken_.end() ? found->second : Truth::Maybe;
  ++depth_;
  Truth isOpen = Truth::Yes;
  for (const Branch *each : branch.conditional->branches)
    taken_[each] = Truth::Maybe;
  for (const Branch *each : branch.conditional->branches) {
    const Truth holds = isOpen == Truth::No ? Truth::No : evaluate(*each);
    taken_[each] = std::min(isOpen, holds);
    isOpen = std::min(isOpen, negated(holds));
  }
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

const Branch *BranchEvaluator::choice(const Conditional &conditional) {
  const auto found = llvm::find_if(
      conditional.branches, [&](const Branch *branch) { return isTaken(*branch) == Truth::Yes; });
  return found != conditional.branches.end() ? *found : nullptr;
}

/// What names mean in the condition of one branch.
class BranchEvaluator::Environment : public ConditionEnvironment {
public:
  Environment(BranchEvaluator &evaluator, const Branch &branch)
      : evaluator_(evaluator), rules_(evaluator.symbols_.rules()), pass_(evaluator.pass_),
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

  /// For the compiler's and the toolkit's macros. Empty for any other name.
  [[nodiscard]] std::optional<BuiltIn> builtIn(const ExpandedToken &name) const {
    const Macro *writtenIn = name.origins.front().macro;
    const Expression &home = writtenIn != nullptr ? *bodies_.at(writtenIn) : where_.condition;
    // No edit reaches a guard macro whose name is pasted together.
    const bool staysCudas =
        home.keepsCudaMacros || (name.isPasted() && findGuardMacro(name.text) != nullptr);
    const bool isDevice = pass_.level != 0;
    if (const GuardMacro *macro = findGuardMacro(name.text)) {
      const Guard *guard = home.guards.at(static_cast<std::size_t>(macro->family));
      const bool isNvidias = name.text == macro->nvidiaOnly ||
                             (name.text == macro->cuda && evaluator_.nvidiaOnly_.contains(guard));
      if ((name.text == macro->cuda && staysCudas) ||
          (macro->family == GuardFamily::Arch && !isDevice) ||
          (macro->family == GuardFamily::Compiler && isNvidias))
        return BuiltIn{};
      if (isNvidias)
        return BuiltIn{true, 0};
      if (macro->family == GuardFamily::Version)
        return BuiltIn{true, rules_.cudaVersion().valueOf(macro->cuda)};
      return BuiltIn{true, macro->family == GuardFamily::Arch ? pass_.level : 1};
    }
    if (name.text == "__MUSA_ARCH__")
      return isDevice ? BuiltIn{true, pass_.musaArch} : BuiltIn{};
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

  MacroState lookUp(llvm::StringRef name) {
    const Symbol *symbol = evaluator_.symbols_.find(keyOf(name), *where_.file);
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
              state.definition != nullptr && state.definition->body.words != definition->body.words;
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
  /// Of the macros that have been expanded.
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
