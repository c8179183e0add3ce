#include "guards/outline/outliner.h"

#include "guards/outline/compiler_tests.h"
#include "guards/outline/guarding_ifs.h"
#include "lex/macro_definition.h"
#include "ptx_tree/lowerings.h"
#include "syntax/expressions.h"
#include "syntax/statement_tracker.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

#include <limits>

namespace musaport::guards {
namespace {

using Kind = Definition::Kind;

unsigned offsetOf(const Token &token) {
  return static_cast<unsigned>(token.span().begin);
}

class Outliner {
public:
  Outliner(Outline &outline, const SourceFile &source, const Index &index)
      : outline_(outline), source_(source), index_(index), syntax_(source.syntax()),
        file_(syntax_.tokens()),
        flaws_(source.rules(), source.survey().own.defined, findLowerings(source)),
        functions_(syntax_.functions()), ifStatements_(findGuardingIfs(syntax_)) {}

  void run() {
    findConditionalDeclarations();
    open_.push_back({nullptr, &outline_.branches.emplace_back(Branch{.file = &outline_})});
    forEachInOrder(
        file_, [&](const Directive &directive) { read(directive); },
        [&](const Cursor &at) { read(at); });
    while (open_.size() > 1)
      closeConditional(std::numeric_limits<std::size_t>::max());
    markCompilerTests(outline_);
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
  };

  [[nodiscard]] Branch &branch() const { return *open_.back().branch; }

  /// Only variables that conditionals alone declare can go missing, so only those are followed.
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
    llvm::StringSet<> others;
    for (const auto &[name, how] : syntax_.declarations()) {
      isDeclared_[offsetOf(*name)] = true;
      (findSpan(conditionals, name->span().begin) != nullptr ? conditionalNames_ : others)
          .insert(name->text());
    }
    for (const llvm::StringRef name : others.keys())
      conditionalNames_.erase(name);
  }

  void read(const Directive &directive) {
    ++nextDirective_;
    if (directive.isInclude())
      for (const Entry *included : source_.sourcesIncludedBy(directive))
        outline_.includeSites.emplace_back(source_.tree().indexOf(*included), &branch());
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
      readMacro(directive, *macro);
    } else if (directive.name == "undef" && !directive.tokens.empty()) {
      define(Kind::Undef, directive.tokens.front());
    } else if (Flaw flaw = flaws_.at(directive); flaw.harm != Harm::None) {
      addFlaw(regionOf(functionAround(directive.span.begin)), std::move(flaw));
    }
  }

  Conditional &openConditional(std::size_t offset) {
    Conditional &conditional = outline_.conditionals.emplace_back(
        Conditional{.parent = &branch(),
                    .line = source_.source().positionOf(offset).line,
                    .function = functionAround(offset)});
    branch().conditionals.push_back(&conditional);
    open_.push_back({&conditional, nullptr});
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
                                              .body = {directive.span.end, directive.span.end},
                                              .deeds = deeds_});
    const auto tokens = directive.name == "else" ? llvm::ArrayRef<Token>() : directive.tokens;
    opened.condition = makeExpression(directive, tokens);
    auto &words = opened.condition.words;
    for (const Token &token : tokens)
      words.push_back(token.text().str());
    if (directive.name.ends_with("def"))
      words.insert(words.begin(), "defined");
    if (directive.name.ends_with("ndef"))
      words.insert(words.begin(), "!");
    conditional.branches.push_back(open_.back().branch = &opened);
  }

  void closeBranch(std::size_t end) {
    branch().body.end = end;
    branch().deeds = deeds_ - branch().deeds;
  }

  void closeConditional(std::size_t end) {
    closeBranch(end);
    Conditional &conditional = *open_.back().conditional;
    if (!branch().condition.words.empty())
      conditional.branches.push_back(&outline_.branches.emplace_back(
          Branch{.file = &outline_, .conditional = &conditional, .body = {end, end}}));
    open_.pop_back();
  }

  Expression makeExpression(const Directive &directive, llvm::ArrayRef<Token> tokens) {
    Expression expression{.offset = directive.span.begin,
                          .keepsCudaMacros = source_.isKept(directive.span.begin)};
    for (Cursor at(tokens, 0); !at.atEnd(); at.advance()) {
      const GuardMacro *macro = findGuardMacro(*at);
      if (macro == nullptr || (macro->hasTwin() && directive.testsDefinedness(at)))
        continue;
      Guard *&guard = expression.guards.at(static_cast<std::size_t>(macro->family));
      if (guard == nullptr)
        guard = &outline_.guards.emplace_back(Guard{
            macro->family, directive.span, expression.keepsCudaMacros || !at->is(macro->cuda)});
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
    if (macro.isFunctionLike && branch().conditional != nullptr)
      definition.deeds = deedsOfMacro(macro.body);
    // Statements are never part of a condition.
    if (llvm::none_of(macro.body, [](const Token &token) { return token.isOneOf({";", "{"}); })) {
      definition.body = makeExpression(directive, macro.body);
      definition.macro =
          std::make_unique<Macro>(macro, outline_.index, Span{directive.span.begin, wholeFile.end});
    }
    definition.isKernel = !macro.body.empty() && macro.body.back().is("}") &&
                          indexed(*macro.name).space == Space::Kernel;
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
    statements_.read(at);
    if (at.index() >= statementEnd_ && function != nullptr)
      countStatement(at);
    if (function != nullptr && at->span().end == body_.end)
      function->deeds = deeds_ - function->deeds;
    if (!at->isIdentifier())
      return;
    if (at->is("static_assert"))
      readAssertion(at);
    if (at->isOneOf({"constexpr", "const"}) && at[2].isIdentifier() && at[3].is("="))
      readConstant(Cursor(at.run(), at.index() + 2));
    const bool mayMakeKernels = function == nullptr && at[1].is("(") &&
                                at[-1].isOneOf({"", ";", "}", ")"}) &&
                                llvm::none_of(at->text(), llvm::isLower);
    if (at->is("__global__") || mayMakeKernels)
      deeds_.add(Deed::Kernel);
    if (next_ < functions_.size() && &*at == functions_[next_].name)
      return;
    if (!isDeclared_[offsetOf(*at)])
      readName(at, function, !isSurelyReached(*at));
    else if (conditionalNames_.contains(at->text()) && !at[1].is("("))
      defineVariable(*at);
  }

  /// Where the innermost branch or function starts.
  [[nodiscard]] std::size_t startOfStretch() const {
    return std::max(branch().body.begin, body_.begin);
  }

  /// From that start: no `if` governs the token, and no result has been returned before it.
  [[nodiscard]] bool isSurelyReached(const Token &token) const {
    return !statements_.isGovernedSince(startOfStretch()) &&
           (lastResult_ <= startOfStretch() || token.span().begin < lastResult_);
  }

  /// A directive ends a statement too, so that each branch counts its own.
  void countStatement(const Cursor &first) {
    const std::size_t end = nextDirective_ < file_.directives.size()
                                ? file_.directives[nextDirective_].span.begin
                                : body_.end;
    const llvm::ArrayRef<Token> statement =
        firstStatementOf(syntax_.codeIn({first->span().begin, std::min(end, body_.end)}));
    statementEnd_ = first.index() + statement.size();
    Deed deed = deedOf(statement);
    if (first->is("return") && deed != Deed::Work && statements_.isGovernedSince(startOfStretch()))
      deed = deed == Deed::Leave ? Deed::Nothing : Deed::PassOn;
    if (first->is("return") && statement.size() > 1)
      lastResult_ = statement.back().span().end;
    if (deed == Deed::Work && first->isIdentifier())
      if (const Flaw flaw = flaws_.at(first); flaw.isWait || flaw.harm == Harm::Trap)
        return;
    deeds_.add(deed);
    countAsm(statement, deeds_);
  }

  /// `static_assert(__CUDA_ARCH__ >= 800)` counts as an `if` whose other branch does not compile.
  void readAssertion(const Cursor &at) {
    const llvm::ArrayRef<Token> condition = expressionFrom(Cursor(at.run(), at.index() + 2));
    if (llvm::none_of(condition, [](const Token &token) { return findGuardMacro(token); }))
      return;
    const Span span{at->span().begin, condition.back().span().end};
    openConditional(span.begin).isStatement = true;
    openBranch(Directive{"if", condition, span});
    closeBranch(span.end);
    openBranch(Directive{"else", {}, span});
    addFlaw(regionOf(functionAround(span.begin)),
            {.harm = Harm::Blocked, .what = "a failing static_assert", .isErrorDirective = true});
    closeConditional(span.end);
  }

  /// `constexpr bool hasTiles = __CUDA_ARCH__ >= 800;` is to `if constexpr` what a macro is to #if.
  void readConstant(const Cursor &name) {
    const llvm::ArrayRef<Token> value = expressionFrom(Cursor(name.run(), name.index() + 2));
    const bool mayBeLevel =
        value.size() == 1 && llvm::isDigit(value[0].text()[0]) && value[0].text().size() > 2;
    const bool isSwitched = name[-2].is("constexpr") && conditionalNames_.contains(name->text());
    if (value.empty() ||
        (!mayBeLevel && !isSwitched &&
         llvm::none_of(value, [](const Token &token) { return findGuardMacro(token); })))
      return;
    Definition &constant = define(Kind::Constant, *name);
    const Span span{name->span().begin, value.back().span().end};
    constant.key = keyOfConstant(name->text());
    constant.body = makeExpression(Directive{"define", value, span}, value);
    constant.macro = std::make_unique<Macro>(MacroDefinition{.name = &*name, .body = value},
                                             outline_.index, Span{span.begin, wholeFile.end});
  }

  /// Prototypes repeat their parameters' names, and one definition in a branch says it all.
  void defineVariable(const Token &name) {
    const std::uint64_t salt = saltAt(name.span().begin);
    variableKeys_.insert(keyOf(name.text()) ^ salt);
    if (variables_.insert({&branch(), keyOf(name.text()) ^ salt}).second)
      define(Kind::Variable, name, salt);
  }

  void readName(const Cursor &at, Definition *owner, bool isGoverned) {
    Region &region = regionOf(owner);
    Flaw flaw = flaws_.at(at);
    if (!flaw.isWait && (flaw.harm == Harm::Blocked || flaw.harm == Harm::Emulated))
      deeds_.add(Deed::Instruction);
    if (flaw.harm != Harm::Trap || !isGoverned)
      addFlaw(region, std::move(flaw));
    const bool isConditionalName = conditionalNames_.contains(at->text()) && !at.isMemberAccess();
    if (!isConditionalName && !at[1].isOneOf({"(", "<", "<<<"}) &&
        llvm::any_of(at->text(), llvm::isLower))
      return;
    const std::uint64_t local =
        isConditionalName ? keyOf(at->text()) ^ saltAt(at->span().begin) : 0;
    region.uses.push_back({variableKeys_.contains(local) ? local : keyOf(at->text()),
                           isGoverned || at.isMemberAccess()});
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

  /// What the index knows of the definition with this name. It leaves out files far from device
  /// code.
  [[nodiscard]] const musaport::Definition &indexed(const Token &name) const {
    static const musaport::Definition hostCode;
    const CodeMap *map = index_.mapOf(outline_.index);
    const musaport::Definition *found =
        map != nullptr ? map->definitionAt(name.span().begin) : nullptr;
    return found != nullptr ? *found : hostCode;
  }

  void enterFunction(const Function &function) {
    body_ = function.body;
    statementEnd_ = 0;
    function_ = &define(Kind::Function, *function.name);
    const musaport::Definition &known = indexed(*function.name);
    if (!function.name->isIdentifier())
      function_->name = known.place.name;
    // In `DEFINE_KERNEL(name) { ... }`, the function seems to have the macro's name.
    function_->isKernel =
        known.space == Space::Kernel ||
        llvm::any_of(index_.definitionsOf(keyOf(function_->name)), [](const auto *each) {
          return each->isMacro() && each->space == Space::Kernel;
        });
    function_->isImplicit = known.isImplicit;
    function_->isConstexpr = llvm::any_of(statementBefore(Cursor(file_.code, *function.name)),
                                          [](const Token &token) { return token.is("constexpr"); });
    function_->deeds = deeds_;
    regionOf(function_).redefinesToolkit = flaws_.isDeviceBuiltin(function.name->text());
  }

  Outline &outline_;
  const SourceFile &source_;
  const Index &index_;
  const Syntax &syntax_;
  const ScannedFile &file_;
  FlawFinder flaws_;
  const std::vector<Function> &functions_;
  std::map<std::size_t, GuardingIf> ifStatements_;
  /// By offset.
  llvm::BitVector isDeclared_;
  llvm::StringSet<> conditionalNames_;
  llvm::DenseSet<std::pair<const Branch *, std::uint64_t>> variables_;
  llvm::DenseSet<std::uint64_t> variableKeys_;

  std::vector<Open> open_;
  std::vector<GuardingIf> statementsOpen_;
  llvm::DenseMap<std::pair<const Branch *, const Definition *>, Region *> regions_;
  Region *lastRegion_ = nullptr;
  StatementTracker statements_;
  /// Indexes into the file's code and its directives.
  std::size_t statementEnd_ = 0;
  std::size_t nextDirective_ = 0;
  /// The end of the last `return x`.
  std::size_t lastResult_ = 0;
  /// Those of the file so far. A branch or a function holds them too while it is open.
  Deeds deeds_;
  /// The function that was entered last, and the index of the one to come.
  Definition *function_ = nullptr;
  Span body_;
  std::size_t next_ = 0;
};

} // namespace

std::unique_ptr<Outline> outlineFile(const SourceFile &file, const Index &index) {
  auto outline =
      std::make_unique<Outline>(Outline{file.index(), !isCompiledAlone(file.entry().name()),
                                        file.survey().includeGraph.includesOf(file.index())});
  outline->includerCount = file.survey().includeGraph.countIncluders(file.index());
  Outliner(*outline, file, index).run();
  return outline;
}

} // namespace musaport::guards
