// What each instance of each kernel uses: functions, types, variables and macros, with the text of
// each. musaport looks for obstacles in that text.

#include "clang/direct_uses.h"
#include "clang/visitor.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"

namespace musaport::semantic {
namespace {

using Kind = SemanticFact::Kind;

/// Finds the kernels, and the functions that can be called without their names.
class Roots : public Visitor {
public:
  using Visitor::Visitor;

  std::vector<clang::FunctionDecl *> kernels;
  /// By each method that they override, and by themselves.
  llvm::DenseMap<const void *, llvm::SmallSetVector<clang::Decl *, 2>> candidates;

  bool VisitFunctionDecl(clang::FunctionDecl *function) override {
    if (!function->doesThisDeclarationHaveABody() || function->isDependentContext())
      return true;
    if (function->hasAttr<clang::CUDAGlobalAttr>())
      kernels.push_back(function);
    if (auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(function);
        method != nullptr && method->isVirtual())
      addOverrider(*method, *method);
    return true;
  }
  bool VisitCallExpr(clang::CallExpr *call) override {
    callees_.insert(call->getCallee()->IgnoreParenImpCasts());
    return true;
  }
  bool VisitDeclRefExpr(clang::DeclRefExpr *use) override {
    if (auto *function = llvm::dyn_cast<clang::FunctionDecl>(use->getDecl());
        function != nullptr && !callees_.contains(use))
      addPointee(*function);
    return true;
  }

private:
  void addOverrider(clang::CXXMethodDecl &overrider, const clang::CXXMethodDecl &overridden) {
    if (overrider.hasAttr<clang::CUDADeviceAttr>())
      candidates[overridden.getCanonicalDecl()].insert(&overrider);
    for (const clang::CXXMethodDecl *next : overridden.getCanonicalDecl()->overridden_methods())
      addOverrider(overrider, *next);
  }
  /// These go by their types, which a pointer may have without `noexcept`.
  void addPointee(clang::FunctionDecl &function) {
    if (!function.hasAttr<clang::CUDADeviceAttr>() || function.isDependentContext())
      return;
    const clang::QualType type = function.getType();
    for (const clang::QualType each :
         {type, collector.context().getFunctionTypeWithExceptionSpec(type, {})})
      candidates[each.getCanonicalType().getTypePtr()].insert(&function);
  }

  llvm::DenseSet<const clang::Expr *> callees_;
};

class GraphBuilder {
public:
  explicit GraphBuilder(Collector &collector)
      : collector_(collector), sources_(collector.context().getSourceManager()), roots_(collector) {
  }

  void run() {
    roots_.visitAll();
    for (clang::FunctionDecl *kernel : roots_.kernels)
      nodeOf(kernel);
    while (!pending_.empty()) {
      const auto [decl, node] = pending_.pop_back_val();
      describe(*decl, node);
    }
  }

private:
  using Links = std::vector<std::uint32_t>;

  /// Only a template of a library can lead back into the tree.
  std::optional<std::uint32_t> nodeOf(clang::Decl *decl) {
    if (auto *function = llvm::dyn_cast<clang::FunctionDecl>(decl)) {
      if (function->getDefinition() != nullptr)
        function = function->getDefinition();
      decl = function;
      if (!collector_.isOwnCode(decl->getLocation()) &&
          !(function->hasBody() && (function->isTemplateInstantiation() ||
                                    function->isDefaulted() || function->isImplicit())))
        return std::nullopt;
    } else if (!collector_.isOwnCode(decl->getLocation())) {
      return std::nullopt;
    } else if (auto *variable = llvm::dyn_cast<clang::VarDecl>(decl);
               variable != nullptr && variable->getInitializingDeclaration() != nullptr) {
      decl = variable->getInitializingDeclaration();
    }
    const auto [node, isNew] = numberFor(decl);
    if (isNew)
      pending_.emplace_back(decl, node);
    return node;
  }

  std::pair<std::uint32_t, bool> numberFor(const void *thing) {
    const auto [found, isNew] = numbers_.try_emplace(thing, numbers_.size());
    return {found->second, isNew};
  }

  std::uint32_t nodeOfCandidates(const void *methodOrType) {
    // A method is a node itself, so the list stands for its overriders.
    const auto &functions =
        *lists_.try_emplace(methodOrType, roots_.candidates.lookup(methodOrType)).first;
    const auto [node, isNew] = numberFor(&functions);
    if (isNew)
      collector_.addNode(Kind::Candidates, node, {}, "", linksTo(functions.second.getArrayRef()));
    return node;
  }

  Links linksTo(llvm::ArrayRef<clang::Decl *> declarations) {
    Links links;
    for (clang::Decl *decl : declarations)
      if (const auto node = nodeOf(decl))
        links.push_back(*node);
    return links;
  }

  void describe(clang::Decl &decl, std::uint32_t node) {
    DirectUses uses = findDirectUses(decl);
    Links links = linksTo(uses.declarations.getArrayRef());
    for (const clang::CXXMethodDecl *method : uses.virtualCalls)
      links.push_back(nodeOfCandidates(method));
    for (const clang::Type *type : uses.pointerCalls)
      links.push_back(nodeOfCandidates(type));

    const auto *function = llvm::dyn_cast<clang::FunctionDecl>(&decl);
    const bool isWritten =
        collector_.isOwnCode(decl.getLocation()) &&
        (function == nullptr || !(function->isImplicit() || function->isDefaulted()));
    if (isWritten)
      for (const clang::SourceRange range : rangesOf(decl)) {
        addText(node, range, uses.holes, links);
        uses.hasErrors |= collector_.hasErrorsIn(range);
      }
    if (uses.hasErrors || (isWritten && function != nullptr && !function->hasBody()))
      collector_.addNode(Kind::Gap, node, {}, "", {});
    collector_.addNode(decl.hasAttr<clang::CUDAGlobalAttr>() ? Kind::Kernel : Kind::Definition,
                       node, isWritten ? placeOf(decl) : clang::SourceLocation(),
                       isWritten ? nameOf(decl) : "", std::move(links));
  }

  /// An instance may have the place of its template's first declaration, or of an explicit
  /// instantiation.
  static const clang::Decl &writtenFormOf(const clang::Decl &decl) {
    const auto *function = llvm::dyn_cast<clang::FunctionDecl>(&decl);
    const clang::FunctionDecl *pattern =
        function != nullptr ? function->getTemplateInstantiationPattern() : nullptr;
    return *(pattern != nullptr ? pattern : &decl);
  }
  static clang::SourceLocation placeOf(const clang::Decl &decl) {
    return writtenFormOf(decl).getLocation();
  }

  static std::string nameOf(const clang::Decl &decl) {
    const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&decl);
    if (method == nullptr || !method->getParent()->isLambda())
      return llvm::cast<clang::NamedDecl>(decl).getNameAsString();
    const auto *around = llvm::dyn_cast<clang::FunctionDecl>(method->getParent()->getParent());
    return around == nullptr || plainName(around).empty() ? "a lambda"
                                                          : "a lambda in " + nameOf(*around);
  }

  /// A class's functions are nodes of their own.
  static std::vector<clang::SourceRange> rangesOf(const clang::Decl &decl) {
    const auto *record = llvm::dyn_cast<clang::CXXRecordDecl>(&decl);
    if (record == nullptr)
      return {writtenFormOf(decl).getSourceRange()};
    std::vector<clang::SourceRange> ranges;
    for (const clang::CXXBaseSpecifier &base : record->bases())
      ranges.push_back(base.getSourceRange());
    for (const clang::FieldDecl *field : record->fields())
      if (!field->isImplicit())
        ranges.emplace_back(field->getBeginLoc(), field->getLocation());
    return ranges;
  }

  /// Where a range that one macro holds is written in that macro. Invalid for any other.
  [[nodiscard]] clang::SourceRange inMacro(clang::SourceRange range) const {
    if (range.isInvalid() || !collector_.isInMacroBody(range.getEnd()))
      return {};
    const clang::SourceLocation end = range.getEnd();
    // Its first token is often that of an inner macro, such as `__device__`.
    for (clang::SourceLocation begin = range.getBegin(); begin.isMacroID();
         begin = sources_.getImmediateExpansionRange(begin).getBegin())
      if (sources_.getFileID(begin) == sources_.getFileID(end))
        return {sources_.getSpellingLoc(begin), sources_.getSpellingLoc(end)};
    return {};
  }

  /// The same for a range among a macro's arguments, or in no macro at all.
  [[nodiscard]] clang::SourceRange writtenRangeOf(clang::SourceRange range) const {
    const clang::CharSourceRange text = clang::Lexer::makeFileCharRange(
        clang::CharSourceRange::getTokenRange(range), sources_, collector_.context().getLangOpts());
    return text.isValid() ? clang::SourceRange(text.getBegin(), text.getEnd().getLocWithOffset(-1))
                          : inMacro(range);
  }

  static bool holds(clang::SourceRange range, clang::SourceLocation place) {
    return range.getBegin() <= place && place <= range.getEnd();
  }

  /// Adds the text that a range is made from, and links to the macros that make it.
  void addText(std::uint32_t node, clang::SourceRange range,
               llvm::ArrayRef<clang::SourceRange> dead, Links &links) {
    const clang::SourceRange whole = sources_.getExpansionRange(range).getAsRange();
    if (whole.isInvalid() || whole.getEnd() < whole.getBegin())
      return;
    const clang::SourceRange part = inMacro(range);
    std::vector<clang::SourceRange> holes;
    for (const clang::SourceRange each : dead)
      if (const clang::SourceRange hole = writtenRangeOf(each); hole.isValid())
        holes.push_back(hole);
    collector_.addText(node, whole, holes);
    collector_.addText(node, part, holes);

    const auto &expansions = collector_.preprocessing().expansions;
    const auto calls = llvm::make_second_range(llvm::make_range(
        expansions.lower_bound(whole.getBegin()), expansions.upper_bound(whole.getEnd())));
    // The macro that holds the range may define other functions too.
    clang::SourceRange holder;
    for (const Preprocessing::Expansion &call : calls)
      if (part.isValid() && holds(definitionOf(*call.macro), part.getEnd()))
        holder = definitionOf(*call.macro);
    const auto isLeftOut = [&](clang::SourceLocation place) {
      return (holder.isValid() && holds(holder, place) && !holds(part, place)) ||
             llvm::any_of(holes, [&](clang::SourceRange hole) { return holds(hole, place); });
    };
    for (const Preprocessing::Expansion &call : calls) {
      bool isUsed = definitionOf(*call.macro) != holder;
      for (clang::SourceLocation place = call.place; isUsed;
           place = sources_.getImmediateMacroCallerLoc(place)) {
        isUsed = !isLeftOut(sources_.getSpellingLoc(place));
        if (place.isFileID())
          break;
      }
      if (isUsed && collector_.isOwnCode(call.macro->getDefinitionLoc()))
        links.push_back(nodeOfMacro(call));
    }
  }

  static clang::SourceRange definitionOf(const clang::MacroInfo &macro) {
    return {macro.getDefinitionLoc(), macro.getDefinitionEndLoc()};
  }

  std::uint32_t nodeOfMacro(const Preprocessing::Expansion &call) {
    const auto [node, isNew] = numberFor(call.macro);
    if (isNew) {
      collector_.addNode(Kind::Definition, node, call.macro->getDefinitionLoc(), call.name, {});
      collector_.addText(node, definitionOf(*call.macro), {});
    }
    return node;
  }

  Collector &collector_;
  const clang::SourceManager &sources_;
  Roots roots_;
  llvm::DenseMap<const void *, std::uint32_t> numbers_;
  std::map<const void *, llvm::SmallSetVector<clang::Decl *, 2>> lists_;
  llvm::SmallVector<std::pair<clang::Decl *, std::uint32_t>> pending_;
};

/// Finds the errors outside the bodies of device functions. Those inside count only for the kernels
/// that reach them. Clang says nothing of code that uses a declaration which it could not read, so
/// that is looked for too.
class DamageFinder : public Visitor {
public:
  using Visitor::Visitor;

  void run() {
    places_ = collector.errors();
    visitAll();
    for (const clang::SourceLocation place : places_)
      collector.add(Kind::Damage, place, "");
  }

  bool TraverseDecl(clang::Decl *decl) override {
    const auto *function = llvm::dyn_cast_or_null<clang::FunctionDecl>(decl);
    if (decl != nullptr && decl->isInvalidDecl() && !decl->isImplicit()) {
      places_.insert(expansionOf(decl->getLocation()));
    } else if (function != nullptr && isForDevice(*function) && function->hasBody()) {
      for (const clang::SourceLocation place :
           collector.errorsIn(function->getBody()->getSourceRange()))
        places_.erase(place);
      return true;
    }
    return Visitor::TraverseDecl(decl);
  }
  bool VisitRecoveryExpr(clang::RecoveryExpr *rest) override {
    places_.insert(expansionOf(rest->getBeginLoc()));
    return true;
  }

private:
  [[nodiscard]] clang::SourceLocation expansionOf(clang::SourceLocation place) const {
    return collector.context().getSourceManager().getExpansionLoc(place);
  }

  Collector::Places places_;
};

} // namespace

void collectGraph(Collector &collector) {
  if (!collector.context().getLangOpts().CUDAIsDevice)
    return;
  GraphBuilder(collector).run();
  if (!collector.errors().empty())
    DamageFinder(collector).run();
  const clang::SourceManager &sources = collector.context().getSourceManager();
  for (const clang::SourceRange range : collector.preprocessing().skipped) {
    // The line of the directive stays, since a guard's finding stands there.
    const auto [file, offset] = sources.getDecomposedLoc(range.getBegin());
    const llvm::StringRef rest = sources.getBufferData(file).substr(offset);
    const clang::SourceRange body(
        range.getBegin().getLocWithOffset(static_cast<int>(std::min(rest.find('\n'), rest.size()))),
        range.getEnd());
    collector.addOver(
        collector.preprocessing().dependsOnBuild(range) ? Kind::Unseen : Kind::Skipped, body, "");
  }
}

} // namespace musaport::semantic
