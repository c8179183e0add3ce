#include "analysis/guards/outliner.h"

#include "analysis/guards/empty_twins.h"
#include "analysis/guards/guarding_ifs.h"
#include "analysis/guards/needed_definitions.h"
#include "analysis/guards/twin_conditionals.h"
#include "lex/macro_definition.h"
#include "syntax/statement_tracker.h"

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
bool knowsMusa(const Conditional &conditional) {
  bool testedCuda = false;
  for (const Branch *branch : conditional.branches) {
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
  Outliner(Outline &outline, const Syntax &syntax, const FlawFinder &flaws,
           llvm::function_ref<bool(std::size_t)> isKept, const NameHashes *asked)
      : outline_(outline), syntax_(syntax), file_(syntax.tokens()), flaws_(flaws), isKept_(isKept),
        functions_(syntax.functions()),
        needed_(asked != nullptr ? NeededDefinitions(syntax, flaws, *asked) : NeededDefinitions()),
        ifStatements_(findGuardingIfs(syntax)) {}

  void run() {
    findConditionalDeclarations();
    open_.push_back({nullptr, &outline_.branches.emplace_back(Branch{.file = &outline_})});
    forEachInOrder(
        file_, [&](const Directive &directive) { read(directive); },
        [&](const Cursor &at) { read(at); });
    while (open_.size() > 1)
      closeConditional(std::numeric_limits<std::size_t>::max());
    leaveFunction();
    findTwinConditionals(outline_);
    markEmptyTwins(outline_);
    for (Region &region : outline_.regions) {
      const auto key = [](const Use &use) { return std::pair(use.key, use.isUnsure); };
      std::ranges::sort(region.uses, {}, key);
      region.uses.erase(std::ranges::unique(region.uses, {}, &Use::key).begin(), region.uses.end());
      region.uses.shrink_to_fit();
    }
  }

private:
  struct Open {
    Conditional *conditional;
    Branch *branch;
    /// The function's count of working tokens when the conditional opened.
    std::size_t workBefore = 0;
  };

  [[nodiscard]] Branch &branch() const { return *open_.back().branch; }

  /// Only names that a conditional declares can go missing, so only their uses are followed.
  void findConditionalDeclarations() {
    std::vector<Span> conditionals;
    // An #ifndef is mostly an include guard.
    for (const Conditionals::Conditional &conditional : syntax_.conditionals().all())
      if (conditional.branches.front().opener->name != "ifndef")
        conditionals.push_back(conditional.span());
    conditionals = sortedApart(std::move(conditionals));
    for (const llvm::ArrayRef<Token> run : {file_.code, file_.directiveTokens})
      if (!run.empty())
        isDeclared_.resize(std::max(isDeclared_.size(), offsetOf(run.back()) + 1));
    for (const auto &[name, how] : syntax_.declarations()) {
      if (!needed_.has(name->text()))
        continue;
      isDeclared_[offsetOf(*name)] = true;
      if (findSpan(conditionals, name->span().begin) != nullptr)
        conditionalNames_.insert(name->text());
    }
  }

  void read(const Directive &directive) {
    for (; !statementsOpen_.empty(); statementsOpen_.pop_back())
      closeConditional(directive.span.begin);
    if (directive.opensConditional()) {
      openConditional(directive.span.begin);
      openBranch(directive);
    } else if (directive.startsNextBranch() && open_.size() > 1) {
      closeBranch(directive.span.begin);
      openBranch(directive);
    } else if (directive.name == "endif" && open_.size() > 1) {
      closeConditional(directive.span.begin);
    } else if (const auto macro = parseDefine(directive)) {
      if (needed_.has(macro->name->text()))
        readMacro(directive, *macro);
    } else if (directive.name == "undef" && !directive.tokens.empty()) {
      define(Kind::Undef, directive.tokens.front());
    } else if (Flaw flaw = flaws_.at(directive); flaw.harm != Harm::None) {
      addFlaw(regionOf(functionAround(directive.span.begin)), std::move(flaw));
    }
  }

  Conditional &openConditional(std::size_t offset) {
    Conditional &conditional = outline_.conditionals.emplace_back(
        Conditional{.parent = &branch(), .function = functionAround(offset)});
    branch().conditionals.push_back(&conditional);
    open_.push_back({&conditional, nullptr, work_});
    return conditional;
  }

  /// An `if` statement's parts stand in for directives.
  void followIfStatements(const Cursor &at) {
    while (!statementsOpen_.empty() && at.index() >= statementsOpen_.back().end) {
      closeConditional(at->span().begin);
      statementsOpen_.pop_back();
    }
    if (!statementsOpen_.empty() && at.index() == statementsOpen_.back().elseBody) {
      closeBranch(at->span().begin);
      openBranch(Directive{"else", {}, at[-1].span()});
    }
    if (const auto found = ifStatements_.find(at.index()); found != ifStatements_.end()) {
      openConditional(at->span().begin).isStatement = true;
      openBranch(Directive{"if", found->second.condition, found->second.head});
      statementsOpen_.push_back(found->second);
    }
  }

  void openBranch(const Directive &directive) {
    Conditional &conditional = *open_.back().conditional;
    Branch &opened =
        outline_.branches.emplace_back(Branch{.file = &outline_,
                                              .conditional = &conditional,
                                              .body = {directive.span.end, directive.span.end}});
    opened.condition =
        makeExpression(directive, directive.name == "else" ? llvm::ArrayRef<Token>()
                                                           : llvm::ArrayRef(directive.tokens));
    auto &words = opened.condition.words;
    if (directive.name.ends_with("def"))
      words.insert(words.begin(), "defined");
    if (directive.name.ends_with("ndef"))
      words.insert(words.begin(), "!");
    conditional.branches.push_back(open_.back().branch = &opened);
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

  void closeConditional(std::size_t end) {
    closeBranch(end);
    Conditional &conditional = *open_.back().conditional;
    if (!branch().condition.words.empty())
      conditional.branches.push_back(&outline_.branches.emplace_back(
          Branch{.file = &outline_, .conditional = &conditional, .body = {end, end}}));
    conditional.knowsMusa = knowsMusa(conditional);
    for (Branch *each : conditional.branches)
      each->condition.keepsCudaMacros |= conditional.knowsMusa;
    if (conditional.function != nullptr)
      functionConditionals_.emplace_back(&conditional, work_ - open_.back().workBefore);
    open_.pop_back();
  }

  Expression makeExpression(const Directive &directive, llvm::ArrayRef<Token> tokens) {
    Expression expression{.offset = directive.span.begin,
                          .keepsCudaMacros = isKept_(directive.span.begin)};
    for (Cursor at(tokens, 0); !at.atEnd(); at.advance()) {
      expression.words.push_back(at->text().str());
      const GuardMacro *macro = findGuardMacro(*at);
      if (macro == nullptr ||
          (macro->family != GuardFamily::Compiler && directive.testsDefinedness(at)))
        continue;
      const Guard *&guard = expression.guards.at(static_cast<std::size_t>(macro->family));
      if (guard == nullptr)
        guard = &outline_.guards.emplace_back(
            Guard{macro->family, &outline_, directive.span,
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
    // Statements are never part of a condition.
    if (llvm::none_of(macro.body, [](const Token &token) { return token.isOneOf({";", "{"}); })) {
      definition.body = makeExpression(directive, macro.body);
      definition.macro =
          std::make_unique<Macro>(macro, outline_.index, Span{directive.span.begin, wholeFile.end});
    }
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
    if (function == nullptr && !needed_.isWhole() && !isDeclared_[offsetOf(*at)])
      return;
    statements_.read(at);
    branch().hasCode |= !statements_.isIdle();
    branch().hasWork |= !statements_.isIdle() && !statements_.isStub();
    if (at->is(";") && !std::exchange(isWaiting_, false) && !statements_.isIdle() &&
        !isStaticAssertion_) {
      branch().doesMoreThanWait = true;
      if (function != nullptr)
        function->hasWork |= !statements_.isStub();
    }
    if (at->isOneOf({";", "}", "__global__"}))
      followsGlobal_ = at->is("__global__");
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
    Region &region = regionOf(owner);
    Flaw flaw = flaws_.at(at);
    if (flaw.isWait && owner != nullptr && owner->kind == Kind::Function)
      branch().waits = isWaiting_ = true;
    if (flaw.harm != Harm::Trap || !isGoverned)
      addFlaw(region, std::move(flaw));
    const bool isConditionalName = conditionalNames_.contains(at->text()) && !at.isMemberAccess();
    if (!isConditionalName && !at[1].isOneOf({"(", "<", "<<<"}) &&
        llvm::any_of(at->text(), llvm::isLower))
      return;
    region.uses.push_back({keyOf(at->text()), isGoverned || at.isMemberAccess()});
    if (isConditionalName && saltAt(at->span().begin) != 0)
      region.uses.push_back({keyOf(at->text()) ^ saltAt(at->span().begin), true});
  }

  /// Tells a function's parameters and locals from all others. 0 outside functions.
  [[nodiscard]] std::uint64_t saltAt(std::size_t offset) const {
    std::size_t function = body_.contains(offset) ? next_ : 0;
    if (next_ < functions_.size() && offset > functions_[next_].name->span().begin)
      function = next_ + 1;
    const std::array place{outline_.index, function};
    return function == 0 ? 0 : keyOf({reinterpret_cast<const char *>(place.data()), sizeof place});
  }

  static void addFlaw(Region &region, Flaw flaw) {
    if (flaw.harm > region.flaw.harm || (flaw.harm == Harm::Blocked && region.flaw.isLibrary))
      region.flaw = std::move(flaw);
  }

  Region &regionOf(Definition *owner) {
    if (lastRegion_ != nullptr && lastRegion_->branch == &branch() && lastRegion_->owner == owner)
      return *lastRegion_;
    Region *&region = regions_[{&branch(), owner}];
    if (region == nullptr) {
      region = &outline_.regions.emplace_back(Region{&branch(), owner});
      branch().regions.push_back(region);
      if (owner != nullptr)
        owner->regions.push_back(region);
    }
    return *(lastRegion_ = region);
  }

  [[nodiscard]] Definition *functionAround(std::size_t offset) const {
    return body_.contains(offset) ? function_ : nullptr;
  }

  void enterFunction(const Function &function) {
    leaveFunction();
    body_ = function.body;
    function_ = nullptr;
    if (!needed_.has(function.name->text()))
      return;
    function_ = &define(Kind::Function, *function.name);
    function_->isKernel = followsGlobal_;
    regionOf(function_).redefinesToolkit = flaws_.isDeviceBuiltin(function.name->text());
  }

  void leaveFunction() {
    for (const auto &[conditional, work] : std::exchange(functionConditionals_, {}))
      conditional->fillsFunction = work == work_ - workAtEntry_;
    workAtEntry_ = work_;
  }

  Outline &outline_;
  const Syntax &syntax_;
  const ScannedFile &file_;
  const FlawFinder &flaws_;
  llvm::function_ref<bool(std::size_t)> isKept_;
  const std::vector<Function> &functions_;
  NeededDefinitions needed_;
  std::map<std::size_t, GuardingIf> ifStatements_;
  /// By offset.
  llvm::BitVector isDeclared_;
  llvm::StringSet<> conditionalNames_;
  llvm::DenseSet<std::pair<const Branch *, std::uint64_t>> variables_;

  std::vector<Open> open_;
  std::vector<GuardingIf> statementsOpen_;
  llvm::DenseMap<std::pair<const Branch *, const Definition *>, Region *> regions_;
  Region *lastRegion_ = nullptr;
  StatementTracker statements_;
  /// What the statement that is being read has shown itself to be.
  bool isWaiting_ = false;
  bool isStaticAssertion_ = false;
  bool followsGlobal_ = false;
  /// The function that was entered last, and the index of the one to come.
  Definition *function_ = nullptr;
  Span body_;
  std::size_t next_ = 0;
  std::size_t work_ = 0;
  std::size_t workAtEntry_ = 0;
  std::vector<std::pair<Conditional *, std::size_t>> functionConditionals_;
};

} // namespace

std::uint64_t keyOf(llvm::StringRef name) {
  // DenseMap reserves the two highest values.
  return llvm::xxh3_64bits(name) >> 1U;
}

bool hasGuards(const Syntax &syntax, const NameSet &names) {
  static const SoughtNames macros = [] {
    SoughtNames sought;
    for (const GuardMacro &macro : guardMacros())
      for (const llvm::StringRef name : {macro.cuda, macro.portable, macro.nvidiaOnly})
        sought.insert(name);
    return sought;
  }();
  return (macros.mayBeIn(names) && !findGuardingIfs(syntax).empty()) ||
         llvm::any_of(syntax.tokens().directives, [](const Directive &directive) {
           for (Cursor at(directive.tokens, 0); !at.atEnd(); at.advance())
             if (at->startsWithOneOf({"__", "CUD", "MUS"}) && isCudaTest(at->text()) &&
                 (!directive.testsDefinedness(at) || at->is("__NVCC__")))
               return true;
           return (directive.opensConditional() || directive.startsNextBranch()) &&
                  llvm::any_of(directive.tokens,
                               [](const Token &token) { return isMusaMacro(token.text()); });
         });
}

std::unique_ptr<Outline> makeOutline(std::size_t index, const Syntax &syntax,
                                     const FlawFinder &flaws,
                                     llvm::function_ref<bool(std::size_t)> isKept,
                                     const NameHashes *asked) {
  auto outline = std::make_unique<Outline>();
  outline->index = index;
  Outliner(*outline, syntax, flaws, isKept, asked).run();
  return outline;
}

} // namespace musaport::guards
