#include "guards/outliner.h"

#include "guards/excerpt.h"
#include "guards/guarding_ifs.h"
#include "guards/rival_blocks.h"
#include "guards/statements.h"
#include "scan/declarations.h"
#include "scan/functions.h"
#include "scan/macro_definition.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

#include <limits>

namespace musaport::guards {
namespace {

using Kind = Definition::Kind;

bool isMusaMacro(llvm::StringRef word) {
  return word.contains("MUSA") && !word.starts_with("MUSAPORT_");
}

bool isCudaTest(llvm::StringRef word) {
  return findGuardMacro(word) != nullptr || word == "__CUDACC__" || word == "__CUDA__";
}

/// Whether MUSA's own numbers are compared, or a later branch than CUDA's is MUSA's.
bool knowsMusa(const Chain &chain) {
  bool testedCuda = false;
  for (const Branch *branch : chain.branches) {
    const auto &words = branch->condition.words;
    for (std::size_t i = 0; i < words.size(); ++i) {
      const bool isTested = (i > 0 && words[i - 1] == "defined") ||
                            (i > 1 && words[i - 2] == "defined" && words[i - 1] == "(");
      if (!isTested && llvm::is_contained({"__MUSA_ARCH__", "MUSART_VERSION", "MUSA_VERSION",
                                           "__MUSACC_VER_MAJOR__"},
                                          words[i]))
        return true;
    }
    const bool testsCuda = llvm::any_of(words, isCudaTest);
    if (testedCuda && !testsCuda && llvm::any_of(words, isMusaMacro))
      return true;
    testedCuda |= testsCuda;
  }
  return false;
}

unsigned offsetOf(const Token &token) {
  return static_cast<unsigned>(token.span().begin);
}

class Outliner {
public:
  Outliner(Outline &outline, const ScannedFile &file, const FlawFinder &flaws,
           llvm::function_ref<bool(std::size_t)> isKept, const ShortKeys *asked)
      : outline_(outline), file_(file), flaws_(flaws), isKept_(isKept),
        functions_(findFunctions(file)),
        excerpt_(asked != nullptr ? Excerpt(file, functions_, flaws, *asked) : Excerpt()),
        ifStatements_(findGuardingIfs(file)) {}

  void run() {
    findConditionalDeclarations();
    open_.push_back({nullptr, &outline_.branches.emplace_back(Branch{.file = &outline_})});
    forEachInOrder(
        file_, [&](const Directive &directive) { read(directive); },
        [&](const Cursor &at) { read(at); });
    while (open_.size() > 1)
      closeChain(std::numeric_limits<std::size_t>::max());
    leaveFunction();
    findRivalBlocks(outline_);
    for (Stretch &stretch : outline_.stretches) {
      const auto key = [](const Use &use) { return std::pair(use.key, use.isUnsure); };
      std::ranges::sort(stretch.uses, {}, key);
      stretch.uses.erase(std::ranges::unique(stretch.uses, {}, &Use::key).begin(),
                         stretch.uses.end());
      stretch.uses.shrink_to_fit();
    }
  }

private:
  struct Open {
    Chain *chain;
    Branch *branch;
    /// The function's count of working tokens when the chain opened.
    std::size_t workBefore = 0;
  };

  [[nodiscard]] Branch &branch() const { return *open_.back().branch; }

  /// Only names that a conditional declares can go missing, so only their uses are followed.
  void findConditionalDeclarations() {
    std::vector<Span> conditionals;
    int depth = 0;
    for (const Directive &directive : file_.directives) {
      if (directive.opensConditional() && (depth > 0 || directive.name != "ifndef")) {
        if (depth++ == 0)
          conditionals.push_back(directive.span);
      } else if (directive.name == "endif" && depth > 0) {
        --depth;
        conditionals.back().end = directive.span.end;
      }
    }
    for (const llvm::ArrayRef<Token> run : {file_.code, file_.directiveTokens})
      if (!run.empty())
        isDeclared_.resize(std::max(isDeclared_.size(), offsetOf(run.back()) + 1));
    forEachDeclaration(file_, file_.names, [&](const Token &name, Declared) {
      if (!excerpt_.has(name.text()))
        return;
      isDeclared_[offsetOf(name)] = true;
      if (findSpan(conditionals, name.span().begin) != nullptr)
        conditionalNames_.insert(name.text());
    });
  }

  void read(const Directive &directive) {
    for (; !statementsOpen_.empty(); statementsOpen_.pop_back())
      closeChain(directive.span.begin);
    if (directive.opensConditional()) {
      openChain(directive.span.begin);
      openBranch(directive);
    } else if (directive.startsNextBranch() && open_.size() > 1) {
      closeBranch(directive.span.begin);
      openBranch(directive);
    } else if (directive.name == "endif" && open_.size() > 1) {
      closeChain(directive.span.begin);
    } else if (const auto macro = parseDefine(directive)) {
      if (excerpt_.has(macro->name->text()))
        readMacro(directive, *macro);
    } else if (directive.name == "undef" && !directive.tokens.empty()) {
      define(Kind::Undef, directive.tokens.front());
    } else if (Flaw flaw = flaws_.at(directive); flaw.harm != Harm::None) {
      addFlaw(stretchOf(functionAround(directive.span.begin)), std::move(flaw));
    }
  }

  Chain &openChain(std::size_t offset) {
    Chain &chain = outline_.chains.emplace_back(
        Chain{.parent = &branch(), .function = functionAround(offset)});
    branch().chains.push_back(&chain);
    open_.push_back({&chain, nullptr, work_});
    return chain;
  }

  /// An `if` statement's parts stand in for directives.
  void followIfStatements(const Cursor &at) {
    while (!statementsOpen_.empty() && at.index() >= statementsOpen_.back().end) {
      closeChain(at->span().begin);
      statementsOpen_.pop_back();
    }
    if (!statementsOpen_.empty() && at.index() == statementsOpen_.back().elseBody) {
      closeBranch(at->span().begin);
      openBranch(Directive{"else", {}, at[-1].span()});
    }
    if (const auto found = ifStatements_.find(at.index()); found != ifStatements_.end()) {
      openChain(at->span().begin).isStatement = true;
      openBranch(Directive{"if", found->second.condition, found->second.head});
      statementsOpen_.push_back(found->second);
    }
  }

  void openBranch(const Directive &directive) {
    Chain &chain = *open_.back().chain;
    Branch &opened = outline_.branches.emplace_back(Branch{
        .file = &outline_, .chain = &chain, .body = {directive.span.end, directive.span.end}});
    opened.condition =
        makeExpression(directive, directive.name == "else" ? llvm::ArrayRef<Token>()
                                                           : llvm::ArrayRef(directive.tokens));
    auto &words = opened.condition.words;
    if (directive.name.ends_with("def"))
      words.insert(words.begin(), "defined");
    if (directive.name.ends_with("ndef"))
      words.insert(words.begin(), "!");
    chain.branches.push_back(open_.back().branch = &opened);
  }

  void closeBranch(std::size_t end) {
    Branch &closed = branch();
    Branch &parent = *open_[open_.size() - 2].branch;
    closed.body.end = end;
    closed.hasWork &= !closed.waits || closed.doesMoreThanWait;
    parent.waits |= closed.waits;
    parent.doesMoreThanWait |= closed.doesMoreThanWait;
    parent.hasCode |= closed.hasCode;
    parent.hasWork |= closed.hasWork;
    parent.kernels += closed.kernels;
  }

  void closeChain(std::size_t end) {
    closeBranch(end);
    Chain &chain = *open_.back().chain;
    if (!branch().condition.words.empty())
      chain.branches.push_back(&outline_.branches.emplace_back(
          Branch{.file = &outline_, .chain = &chain, .body = {end, end}}));
    chain.knowsMusa = knowsMusa(chain);
    for (Branch *each : chain.branches)
      each->condition.keepsCudaMacros |= chain.knowsMusa;
    if (chain.function != nullptr)
      functionChains_.emplace_back(&chain, work_ - open_.back().workBefore);
    open_.pop_back();
  }

  Expression makeExpression(const Directive &directive, llvm::ArrayRef<Token> tokens) {
    Expression expression{.offset = directive.span.begin,
                          .keepsCudaMacros = isKept_(directive.span.begin)};
    for (Cursor at(tokens, 0); !at.atEnd(); at.advance()) {
      expression.words.push_back(at->text().str());
      const GuardMacro *macro = findGuardMacro(*at);
      if (macro == nullptr || (macro->family != Family::Compiler && directive.testsDefinedness(at)))
        continue;
      const Site *&site = expression.sites.at(static_cast<std::size_t>(macro->family));
      if (site == nullptr)
        site =
            &outline_.sites.emplace_back(Site{macro->family, &outline_, directive.span,
                                              expression.keepsCudaMacros || !at->is(macro->cuda)});
    }
    return expression;
  }

  Definition &define(Kind kind, const Token &name, std::uint64_t salt = 0) {
    Definition &definition = outline_.definitions.emplace_back(
        Definition{name.text().str(), keyOf(name.text()) ^ salt, &branch(), kind});
    definition.body.offset = name.span().begin;
    // The toolkit's own definition stands beside this one.
    if (kind >= Kind::Function && flaws_.isToolkitName(name.text()))
      definition.key = 0;
    branch().definitions.push_back(&definition);
    return definition;
  }

  void readMacro(const Directive &directive, const MacroDefinition &macro) {
    const auto &tested = branch().condition.words;
    branch().definesItsTest |=
        !tested.empty() && tested.front() == "!" && llvm::is_contained(tested, macro.name->text());
    Definition &definition = define(Kind::Macro, *macro.name);
    definition.isFunctionLike = macro.isFunctionLike;
    definition.parameters.assign(macro.parameters.begin(), macro.parameters.end());
    // Statements are never part of a condition.
    if (llvm::none_of(macro.body, [](const Token &token) { return token.isOneOf({";", "{"}); }))
      definition.body = makeExpression(directive, macro.body);
    StatementTracker statements;
    for (Cursor at(macro.body, 0); !at.atEnd(); at.advance()) {
      statements.read(at);
      if (at->isIdentifier() && !llvm::is_contained(macro.parameters, at->text()))
        readName(at, &definition, statements.isGovernedSince(0));
    }
  }

  void read(const Cursor &at) {
    if (!ifStatements_.empty())
      followIfStatements(at);
    if (next_ < functions_.size() && at->span().begin == functions_[next_].body.begin)
      enterFunction(functions_[next_++]);
    Definition *function = functionAround(at->span().begin);
    if (function == nullptr && !excerpt_.isWhole() && !isDeclared_[offsetOf(*at)])
      return;
    statements_.read(at);
    branch().hasCode |= !statements_.isIdle();
    branch().hasWork |= !statements_.isIdle() && !statements_.isStub();
    if (at->is(";") && !std::exchange(isWaiting_, false))
      branch().doesMoreThanWait |= !statements_.isIdle() && !isStaticAssertion_;
    if (at->isOneOf({";", "static_assert"}))
      isStaticAssertion_ = !at->is(";");
    work_ += function != nullptr && !statements_.isIdle() && !at->is("{") ? 1 : 0;
    if (!at->isIdentifier())
      return;
    const bool makesKernels = function == nullptr && at[1].is("(") &&
                              at[-1].isOneOf({"", ";", "}", ")"}) &&
                              at->text().upper() == at->text();
    branch().kernels += at->is("__global__") || makesKernels ? 1 : 0;
    if (next_ < functions_.size() && &*at == functions_[next_].name)
      return;
    if (!isDeclared_[offsetOf(*at)])
      readName(at, function,
               statements_.isGovernedSince(
                   std::max(branch().body.begin, function != nullptr ? body_.begin : 0)));
    else if (conditionalNames_.contains(at->text()) && !at[1].is("("))
      defineVariable(*at);
  }

  /// Prototypes repeat their parameters' names, and one definition in a branch says it all.
  void defineVariable(const Token &name) {
    const std::uint64_t salt = saltAt(name.span().begin);
    if (variables_.insert({&branch(), keyOf(name.text()) ^ salt}).second)
      define(Kind::Variable, name, salt);
  }

  void readName(const Cursor &at, Definition *owner, bool isGoverned) {
    Stretch &stretch = stretchOf(owner);
    Flaw flaw = flaws_.at(at);
    if (flaw.isWait && owner != nullptr && owner->kind == Kind::Function)
      branch().waits = isWaiting_ = true;
    if (flaw.harm != Harm::Trap || !isGoverned)
      addFlaw(stretch, std::move(flaw));
    const bool isConditionalName = conditionalNames_.contains(at->text()) && !at.isMemberAccess();
    if (!isConditionalName && !at[1].isOneOf({"(", "<", "<<<"}) &&
        llvm::any_of(at->text(), llvm::isLower))
      return;
    stretch.uses.push_back({keyOf(at->text()), isGoverned || at.isMemberAccess()});
    if (isConditionalName && saltAt(at->span().begin) != 0)
      stretch.uses.push_back({keyOf(at->text()) ^ saltAt(at->span().begin), true});
  }

  /// Tells a function's parameters and locals from all others. 0 outside functions.
  [[nodiscard]] std::uint64_t saltAt(std::size_t offset) const {
    std::size_t function = body_.contains(offset) ? next_ : 0;
    if (next_ < functions_.size() && offset > functions_[next_].name->span().begin)
      function = next_ + 1;
    const std::array place{outline_.index, function};
    return function == 0 ? 0 : keyOf({reinterpret_cast<const char *>(place.data()), sizeof place});
  }

  static void addFlaw(Stretch &stretch, Flaw flaw) {
    if (flaw.harm > stretch.flaw.harm || (flaw.harm == Harm::Blocked && stretch.flaw.isLibrary))
      stretch.flaw = std::move(flaw);
  }

  Stretch &stretchOf(Definition *owner) {
    if (lastStretch_ != nullptr && lastStretch_->branch == &branch() &&
        lastStretch_->owner == owner)
      return *lastStretch_;
    Stretch *&stretch = stretches_[{&branch(), owner}];
    if (stretch == nullptr) {
      stretch = &outline_.stretches.emplace_back(Stretch{&branch(), owner});
      branch().stretches.push_back(stretch);
      if (owner != nullptr)
        owner->stretches.push_back(stretch);
    }
    return *(lastStretch_ = stretch);
  }

  [[nodiscard]] Definition *functionAround(std::size_t offset) const {
    return body_.contains(offset) ? function_ : nullptr;
  }

  void enterFunction(const Function &function) {
    leaveFunction();
    body_ = function.body;
    function_ = nullptr;
    if (!excerpt_.has(function.name->text()))
      return;
    function_ = &define(Kind::Function, *function.name);
    stretchOf(function_).redefinesToolkit = flaws_.isDeviceBuiltin(function.name->text());
  }

  void leaveFunction() {
    for (const auto &[chain, work] : std::exchange(functionChains_, {}))
      chain->fillsFunction = work == work_ - workAtEntry_;
    workAtEntry_ = work_;
  }

  Outline &outline_;
  const ScannedFile &file_;
  const FlawFinder &flaws_;
  llvm::function_ref<bool(std::size_t)> isKept_;
  std::vector<Function> functions_;
  Excerpt excerpt_;
  std::map<std::size_t, GuardingIf> ifStatements_;
  /// By offset.
  llvm::BitVector isDeclared_;
  llvm::StringSet<> conditionalNames_;
  llvm::DenseSet<std::pair<const Branch *, std::uint64_t>> variables_;

  std::vector<Open> open_;
  std::vector<GuardingIf> statementsOpen_;
  llvm::DenseMap<std::pair<const Branch *, const Definition *>, Stretch *> stretches_;
  Stretch *lastStretch_ = nullptr;
  StatementTracker statements_;
  /// What the statement that is being read has shown itself to be.
  bool isWaiting_ = false;
  bool isStaticAssertion_ = false;
  /// The function that was entered last, and the index of the one to come.
  Definition *function_ = nullptr;
  Span body_;
  std::size_t next_ = 0;
  std::size_t work_ = 0;
  std::size_t workAtEntry_ = 0;
  std::vector<std::pair<Chain *, std::size_t>> functionChains_;
};

} // namespace

std::uint64_t keyOf(llvm::StringRef name) {
  // DenseMap reserves the two highest values.
  return llvm::xxh3_64bits(name) >> 1U;
}

bool hasGuards(const ScannedFile &file, const NameSet &names) {
  static const SoughtNames macros = [] {
    SoughtNames sought;
    for (const GuardMacro &macro : guardMacros())
      for (const llvm::StringRef name : {macro.cuda, macro.portable, macro.nvidiaOnly})
        sought.insert(name);
    return sought;
  }();
  return (macros.mayBeIn(names) && !findGuardingIfs(file).empty()) ||
         llvm::any_of(file.directives, [](const Directive &directive) {
           for (Cursor at(directive.tokens, 0); !at.atEnd(); at.advance())
             if (at->startsWithOneOf({"__", "CUD", "MUS"}) && isCudaTest(at->text()) &&
                 (!directive.testsDefinedness(at) || at->is("__NVCC__")))
               return true;
           return (directive.opensConditional() || directive.startsNextBranch()) &&
                  llvm::any_of(directive.tokens,
                               [](const Token &token) { return isMusaMacro(token.text()); });
         });
}

std::unique_ptr<Outline> makeOutline(std::size_t index, const ScannedFile &file,
                                     const FlawFinder &flaws,
                                     llvm::function_ref<bool(std::size_t)> isKept,
                                     const ShortKeys *asked) {
  auto outline = std::make_unique<Outline>();
  outline->index = index;
  Outliner(*outline, file, flaws, isKept, asked).run();
  return outline;
}

} // namespace musaport::guards
