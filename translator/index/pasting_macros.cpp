#include "index/pasting_macros.h"

namespace musaport {

llvm::StringSet<> findPastingMacros(const MacroTable &macros, const RuleSet &rules,
                                    bool followsKeys) {
  const auto mayMakeKey = [&](const Macro &macro) {
    const auto body = macro.body();
    if (macro.isFunctionLike())
      return llvm::any_of(body, [&](const WrittenToken &token) {
        return takesDispatchKey(token.text) || rules.isScopePart(token.text);
      });
    return body.size() == 1 && !rules.findScopedName(body[0].text).empty();
  };
  llvm::StringSet<> pasting;
  llvm::SmallVector<llvm::StringRef> pending;
  for (const Macro &macro : macros.macros())
    if (macro.pastes() || (followsKeys && mayMakeKey(macro)))
      pending.push_back(macro.name());
  if (pending.empty())
    return pasting;
  llvm::StringMap<std::vector<llvm::StringRef>> users;
  for (const Macro &macro : macros.macros())
    for (const WrittenToken &token : macro.body())
      if (ExpandedToken{token.text}.isName() && !macros.definitionsOf(token.text).empty())
        users[token.text].push_back(macro.name());
  while (!pending.empty())
    if (const llvm::StringRef name = pending.pop_back_val(); pasting.insert(name).second)
      llvm::append_range(pending, users[name]);
  return pasting;
}

bool PasteExpander::expandCall(llvm::ArrayRef<Token> call, std::size_t file, Visit visit) {
  llvm::SmallVector<WrittenToken, 32> input;
  for (const Token &token : call)
    input.push_back({token.text(), token.span().begin});
  return expandAt(file, input.front().offset, visit,
                  [&](Expander::Options options) { return expander_.expand(input, options); });
}

void PasteExpander::expandUncalled(const Macro &macro, Visit visit) {
  expandAt(macro.file(), macro.lifetime().begin, visit, [&](Expander::Options options) {
    return expander_.expandBody(macro, unknownArgument, options);
  });
}

bool PasteExpander::expandAt(std::size_t file, std::size_t offset, Visit visit,
                             llvm::function_ref<Expander::Result(Expander::Options)> expand) {
  // Real X-macro lists stay far below these.
  constexpr std::size_t tokensPerCall = 400'000;
  constexpr std::size_t tokensPerUsualCall = 2'000;
  file_ = file;
  offset_ = offset;
  visit_ = visit;
  const std::size_t allowed = (10 * tokensPerCall) + (++calls_ * tokensPerUsualCall);
  const Expander::Result result = expand(
      {.budget = std::min(tokensPerCall, allowed - std::min(allowed, spent_)), .deepest = 64});
  spent_ += result.spent;
  for (const ExpandedToken &token : result.tokens)
    visit(token, result.tokens);
  return result.isComplete;
}

void PasteExpander::noteExpanded(const ExpandedToken &name) {
  if (name.isPasted())
    visit_(name, {});
}

MacroEnvironment::Definitions PasteExpander::definitionsOf(const Use &use) {
  const MacroTable::Definitions definitions = macros_.definitionsAt(use.name.text, file_, offset_);
  if (definitions.empty() || pasting_.contains(use.name.text) || isHandedPastingMacro(use))
    return Definitions(definitions);
  // Any other macro matters only as an argument, whose expansion may be pasted.
  const Macro *chosen = use.isInArgument ? chooseForArgument(definitions) : nullptr;
  return chosen != nullptr ? Definitions{chosen} : Definitions();
}

/// A list macro is handed the macro that pastes: FOR_EACH_OP(DECLARE).
bool PasteExpander::isHandedPastingMacro(const Use &use) const {
  int depth = 0;
  for (const ExpandedToken &token : use.following) {
    depth += static_cast<int>(token.text == "(") - static_cast<int>(token.text == ")");
    if (depth <= 0)
      break;
    if (token.isName() && pasting_.contains(token.text))
      return true;
  }
  return false;
}

/// `#define PREFIX cuda` exists to be pasted. A macro that stands for a whole toolkit name is
/// translated where it is defined, and is left alone here.
const Macro *PasteExpander::chooseForArgument(MacroTable::Definitions definitions) const {
  const auto isToolkitName = [&](const WrittenToken &token) {
    const Rule *rule = rules_.findName(token.text);
    return rule != nullptr && rule->kind != RuleKind::Namespace;
  };
  const Macro *chosen = nullptr;
  for (const Macro *macro : definitions) {
    const auto body = macro->body();
    const bool isOnlyFunction = macro->isFunctionLike() && definitions.size() == 1;
    if ((body.size() != 1 && !isOnlyFunction) || llvm::any_of(body, isToolkitName))
      continue;
    chosen = macro;
    // A prefix may be `hip` in one branch and `cuda` in the other. CUDA's is the one to follow.
    if (body.size() == 1 && rules_.matchName(body.front().text.str() + "A") != nullptr)
      break;
  }
  return chosen;
}

} // namespace musaport
