#include "analysis/guards/branch_evaluator.h"

#include "preprocess/constant_expression.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace musaport::guards {
namespace {

constexpr llvm::StringRef unknown = "unknown";

Truth negated(Truth truth) {
  return static_cast<Truth>(2 - static_cast<int>(truth));
}

bool isName(llvm::StringRef word) {
  return llvm::isAlpha(word.front()) || word.front() == '_';
}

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

Truth BranchEvaluator::evaluate(const Branch &branch) {
  if (branch.condition.words.empty())
    return Truth::Yes;
  std::vector<Word> words;
  words.reserve(branch.condition.words.size());
  for (const std::string &word : branch.condition.words)
    words.push_back({word, &branch.condition});
  Place place{branch};
  std::vector<llvm::StringRef> expanded;
  expanded.reserve(words.size());
  expand(words, place, expanded);
  const auto value = evaluateConstant(expanded);
  if (!value || place.budget == 0)
    return Truth::Maybe;
  return *value != 0 ? Truth::Yes : Truth::No;
}

void BranchEvaluator::expand(llvm::ArrayRef<Word> words, Place &place,
                             std::vector<llvm::StringRef> &out) {
  while (!words.empty() && place.budget > 0) {
    --place.budget;
    const Word &word = words.front();
    std::size_t used = 1;
    const bool hasParentheses = words.size() > 3 && words[1].text == "(";
    if (word.text == "defined" && words.size() > 1) {
      const Word &name = words[hasParentheses ? 2 : 1];
      const auto value = builtIn(name);
      const Truth truth = value ? (value->isDefined ? Truth::Yes : Truth::No)
                                : lookUp(name.text, place.branch).isDefined;
      out.push_back(
          std::array<llvm::StringRef, 3>{"0", unknown, "1"}.at(static_cast<std::size_t>(truth)));
      used = hasParentheses ? 4 : 2;
    } else if (!isName(word.text) ||
               llvm::is_contained({"true", "false", "and", "or", "not"}, word.text)) {
      out.push_back(word.text);
    } else if (const auto value = builtIn(word)) {
      out.emplace_back(numbers_.emplace_back(std::to_string(value->value)));
    } else if (const MacroState macro = lookUp(word.text, place.branch);
               macro.definition != nullptr && !llvm::is_contained(place.active, word.text)) {
      used = expandMacro(*macro.definition, words, place, out);
    } else {
      const bool isCalled = words.size() > 1 && words[1].text == "(";
      out.push_back(macro.isDefined == Truth::No && !isCalled ? "0" : unknown);
    }
    words = words.drop_front(used);
  }
}

std::size_t BranchEvaluator::expandMacro(const Definition &macro, llvm::ArrayRef<Word> words,
                                         Place &place, std::vector<llvm::StringRef> &out) {
  std::vector<std::vector<Word>> arguments(1);
  std::size_t used = 1;
  constexpr std::size_t deepest = 32;
  if ((macro.isFunctionLike && (words.size() < 2 || words[1].text != "(")) ||
      place.active.size() == deepest) {
    out.push_back(unknown);
    return used;
  }
  for (int depth = 0; macro.isFunctionLike && used < words.size();) {
    const Word &word = words[used++];
    if (word.text == ")" && --depth == 0)
      break;
    if (word.text == "," && depth == 1)
      arguments.emplace_back();
    else if (word.text != "(" || depth++ > 0)
      arguments.back().push_back(word);
  }
  std::vector<Word> body;
  for (const std::string &text : macro.body.words) {
    const auto index =
        static_cast<std::size_t>(llvm::find(macro.parameters, text) - macro.parameters.begin());
    if (index < std::min(macro.parameters.size(), arguments.size()))
      llvm::append_range(body, arguments[index]);
    else
      body.push_back({text, &macro.body});
    if (body.size() > place.budget)
      break;
  }
  // A call may stand in its own arguments, so only a plain macro is shut out of its expansion.
  place.active.emplace_back(macro.isFunctionLike ? "" : llvm::StringRef(macro.name));
  expand(body, place, out);
  place.active.pop_back();
  return used;
}

std::optional<BranchEvaluator::BuiltIn> BranchEvaluator::builtIn(const Word &word) const {
  const bool isDevice = pass_.level != 0;
  if (const GuardMacro *macro = findGuardMacro(word.text)) {
    const Guard *guard = word.home->guards.at(static_cast<std::size_t>(macro->family));
    const bool isNvidias =
        word.text == macro->nvidiaOnly || (word.text == macro->cuda && nvidiaOnly_.contains(guard));
    if ((word.text == macro->cuda && word.home->keepsCudaMacros) ||
        (macro->family == GuardFamily::Arch && !isDevice) ||
        (macro->family == GuardFamily::Compiler && isNvidias))
      return BuiltIn{};
    if (isNvidias)
      return BuiltIn{true, 0};
    return BuiltIn{true, macro->family == GuardFamily::Arch ? pass_.level : macro->value};
  }
  if (word.text == "__MUSA_ARCH__")
    return isDevice ? BuiltIn{true, pass_.musaArch} : BuiltIn{};
  if (word.text == "MUSART_VERSION" || word.text == "MUSA_VERSION")
    return BuiltIn{true, 50200};
  if (word.text == "__CUDACC__" || word.text == "__CUDA__")
    return word.home->keepsCudaMacros ? BuiltIn{} : BuiltIn{true, 1};
  if (llvm::is_contained({"__MUSACC__", "__MUSA__", "__clang__"}, word.text))
    return BuiltIn{true, 1};
  if (word.text.starts_with("__CUDA_ARCH_") || word.text == "__NVPTX__")
    return BuiltIn{};
  return std::nullopt;
}

BranchEvaluator::MacroState BranchEvaluator::lookUp(llvm::StringRef name, const Branch &where) {
  const Symbol *symbol = symbols_.find(keyOf(name), *where.file);
  const bool isDefault = isDefaultOf(name, where);
  MacroState state{Truth::No};
  bool isKnown = isDefault || isOtherVendors(name);
  bool isAmbiguous = false;
  if (symbol != nullptr && !(symbol->isGuess && isKnown)) {
    for (const Definition *definition : symbol->definitions) {
      const Outline &home = *definition->branch->file;
      if (definition->kind > Definition::Kind::Undef ||
          (&home == where.file && definition->body.offset > where.condition.offset))
        continue;
      const Truth isLive = std::min(this->isLive(*definition->branch),
                                    symbol->isGuess && !home.isHeader ? Truth::Maybe : Truth::Yes);
      const bool defines = definition->kind == Definition::Kind::Macro;
      isKnown |= defines;
      state.isDefined =
          defines ? std::max(state.isDefined, isLive) : std::min(state.isDefined, negated(isLive));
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

} // namespace musaport::guards
