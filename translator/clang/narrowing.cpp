#include "clang/fixed_types.h"
#include "clang/fixes.h"
#include "clang/visitor.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/SaveAndRestore.h"

namespace musaport::semantic {
namespace {

/// With several constructors, another instance or expansion might choose another one.
bool takesValuesInOneWay(clang::QualType type) {
  if (type.isNull() || type->isDependentType() || type->isUndeducedType())
    return false;
  const clang::CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition() || record->isAggregate())
    return true;
  const auto takesNumbers = [](const clang::CXXConstructorDecl *constructor) {
    return constructor->getNumParams() > 0 &&
           constructor->getParamDecl(0)->getType().getNonReferenceType()->isScalarType();
  };
  return llvm::count_if(record->ctors(), takesNumbers) == 1 &&
         llvm::none_of(record->decls(), llvm::IsaPred<clang::FunctionTemplateDecl>);
}

class BraceFinder : public Visitor {
public:
  explicit BraceFinder(Collector &into) : Visitor(into) {
    ShouldVisitTemplateInstantiations = false;
  }

  bool TraverseDecl(clang::Decl *decl) override {
    const llvm::SaveAndRestore outer(isInTemplate_,
                                     isInTemplate_ || (decl != nullptr && decl->isTemplated()));
    const auto *function = llvm::dyn_cast_or_null<clang::FunctionDecl>(decl);
    const llvm::SaveAndRestore around(function_, function != nullptr ? function : function_);
    return Visitor::TraverseDecl(decl);
  }
  bool TraverseLambdaExpr(clang::LambdaExpr *lambda) override {
    const llvm::SaveAndRestore outer(isInTemplate_, isInTemplate_ || lambda->isGenericLambda());
    const llvm::SaveAndRestore<const clang::FunctionDecl *> around(function_,
                                                                   lambda->getCallOperator());
    return Visitor::TraverseLambdaExpr(lambda);
  }

  bool VisitFieldDecl(clang::FieldDecl *field) override {
    return noteOwner(field->getInClassInitializer(), field->getTypeSourceInfo());
  }
  bool VisitCXXConstructorDecl(clang::CXXConstructorDecl *constructor) override {
    for (const clang::CXXCtorInitializer *each : constructor->inits())
      if (each->isWritten() && each->isMemberInitializer())
        noteOwner(each->getInit(), each->getMember()->getTypeSourceInfo(), each->getMember());
    return true;
  }
  bool VisitReturnStmt(clang::ReturnStmt *statement) override {
    if (const auto type =
            function_ != nullptr ? function_->getFunctionTypeLoc() : clang::FunctionTypeLoc())
      noteOwner(statement->getRetValue(), {type.getReturnLoc(), type.getLParenLoc()});
    return true;
  }
  bool VisitCallExpr(clang::CallExpr *call) override {
    // Which method or overload is meant depends on other types.
    const auto *callee = llvm::dyn_cast<clang::DeclRefExpr>(call->getCallee()->IgnoreImplicit());
    const clang::FunctionDecl *function = call->getDirectCallee();
    if (callee == nullptr || callee->hadMultipleCandidates() || function == nullptr ||
        function->isTemplateInstantiation() || llvm::isa<clang::CXXMethodDecl>(function))
      return true;
    for (const auto [argument, parameter] : llvm::zip(call->arguments(), function->parameters()))
      noteOwner(argument, parameter->getTypeSourceInfo(), function);
    return true;
  }
  bool VisitCXXNewExpr(clang::CXXNewExpr *object) override {
    return noteOwner(object->getInitializer(), object->getAllocatedTypeSourceInfo());
  }
  bool VisitCompoundLiteralExpr(clang::CompoundLiteralExpr *object) override {
    return noteOwner(object->getInitializer(), object->getTypeSourceInfo());
  }
  bool VisitVarDecl(clang::VarDecl *variable) override {
    if (!variable->getType()->getContainedDeducedType())
      noteOwner(variable->getInit(), variable->getTypeSourceInfo());
    if (variable->hasInit() && !variable->getType()->getContainedDeducedType())
      noteType(*variable->getInit(), variable->getType(), variable->getTypeSpecStartLoc());
    return true;
  }
  bool VisitCXXFunctionalCastExpr(clang::CXXFunctionalCastExpr *cast) override {
    noteOwner(cast->getSubExpr(), cast->getTypeInfoAsWritten());
    return noteType(*cast->getSubExpr(), cast->getTypeAsWritten(), cast->getBeginLoc());
  }
  bool VisitCXXTemporaryObjectExpr(clang::CXXTemporaryObjectExpr *object) override {
    noteOwner(object, object->getTypeSourceInfo());
    noteType(*object, object->getType(), object->getBeginLoc());
    return VisitCXXConstructExpr(object);
  }
  bool VisitCXXUnresolvedConstructExpr(clang::CXXUnresolvedConstructExpr *object) override {
    if (object->isListInitialization())
      noteOwner(object->getArg(0), object->getTypeSourceInfo());
    return !object->isListInitialization() ||
           noteType(*object->getArg(0), object->getTypeAsWritten(), object->getBeginLoc());
  }

  bool VisitInitListExpr(clang::InitListExpr *list) override { return add(*list); }
  bool VisitCXXConstructExpr(clang::CXXConstructExpr *object) override { return add(*object); }

  std::vector<NarrowingFixer::Braces> braces;
  llvm::DenseMap<clang::SourceLocation, NarrowingFixer::Owner> owners;

private:
  static clang::SourceRange bracesOf(const clang::Expr &value) {
    if (const auto *list = llvm::dyn_cast<clang::InitListExpr>(value.IgnoreImplicit()))
      return {list->getLBraceLoc(), list->getRBraceLoc()};
    const auto *object = llvm::dyn_cast<clang::CXXConstructExpr>(value.IgnoreImplicit());
    return object != nullptr && object->isListInitialization() ? object->getParenOrBraceRange()
                                                               : clang::SourceRange();
  }

  bool noteOwner(const clang::Expr *value, const clang::TypeSourceInfo *type,
                 const clang::Decl *decl = nullptr) {
    if (value != nullptr && type != nullptr)
      noteOwner(value, {type->getTypeLoc(),
                        decl != nullptr ? decl->getLocation() : bracesOf(*value).getBegin(), decl});
    return true;
  }
  /// Braces that stand directly in others have the same owner. Those that name a type get their own
  /// when they are visited, which is later.
  void noteOwner(const clang::Expr *value, const NarrowingFixer::Owner &owner) {
    if (value == nullptr)
      return;
    value = value->IgnoreImplicit();
    if (const clang::SourceRange range = bracesOf(*value); range.isValid())
      owners[range.getBegin()] = owner;
    else if (!llvm::isa<clang::CXXStdInitializerListExpr, clang::InitListExpr>(value))
      return;
    for (const clang::Stmt *part : value->children())
      noteOwner(llvm::dyn_cast_or_null<clang::Expr>(part), owner);
  }

  bool noteType(const clang::Expr &value, clang::QualType type, clang::SourceLocation named) {
    if (takesValuesInOneWay(type))
      types_[bracesOf(value).getBegin()] = named;
    return true;
  }
  bool add(const clang::Expr &value) {
    if (const clang::SourceRange range = bracesOf(value); range.isValid())
      braces.push_back({range, value.getType(), isInTemplate_, types_.lookup(range.getBegin())});
    return true;
  }

  bool isInTemplate_ = false;
  const clang::FunctionDecl *function_ = nullptr;
  llvm::DenseMap<clang::SourceLocation, clang::SourceLocation> types_;
};

/// The token that stands for `token` in the text which holds `brace`: itself, a macro's name or
/// last parenthesis, or a parameter. Invalid if the token is not at the edge of that expansion.
clang::SourceLocation besideBrace(clang::SourceLocation token, clang::SourceLocation brace,
                                  bool isEnd, const clang::ASTContext &context) {
  const clang::SourceManager &sources = context.getSourceManager();
  while (sources.getFileID(token) != sources.getFileID(brace)) {
    const auto length = static_cast<int>(clang::Lexer::MeasureTokenLength(
        sources.getSpellingLoc(token), sources, context.getLangOpts()));
    clang::SourceLocation outer;
    if (!token.isMacroID() ||
        !(isEnd ? sources.isAtEndOfImmediateMacroExpansion(token.getLocWithOffset(length), &outer)
                : sources.isAtStartOfImmediateMacroExpansion(token, &outer)))
      return {};
    token = outer;
  }
  return token;
}

/// The text before the value, up to the parenthesis. Empty if there is none that is safe. A macro
/// or its parameter may stand for `a, b` elsewhere, which static_cast would take for `b`, while
/// `float(a, b)` does not compile. That form needs a type of one word.
std::string openCast(const std::string &type, bool mayHoldComma) {
  if (!mayHoldComma)
    return "static_cast<" + type + ">(";
  if (type == "unsigned int")
    return "unsigned(";
  return llvm::StringRef(type).contains(' ') ? "" : type + "(";
}

} // namespace

NarrowingFixer::NarrowingFixer(Collector &collector) : collector_(collector) {
  BraceFinder finder(collector);
  finder.visitAll();
  braces_ = std::move(finder.braces);
  owners_ = std::move(finder.owners);
}

/// The innermost, since the finder meets outer ones first.
const NarrowingFixer::Braces *NarrowingFixer::bracesAround(clang::SourceLocation value) const {
  const clang::SourceManager &sources = collector_.context().getSourceManager();
  for (const Braces &braces : llvm::reverse(braces_))
    if (sources.isPointWithin(value, braces.range.getBegin(), braces.range.getEnd()))
      return &braces;
  return nullptr;
}

/// Whether a cast to `target` is right for every type that the braces can have. A cast to a typedef
/// follows that name, and any other is right only if no typedef may be behind the target.
bool NarrowingFixer::holdsEverywhere(const Braces &braces, clang::QualType target,
                                     bool isTypedef) const {
  const auto owner = owners_.find(braces.range.getBegin());
  if (owner == owners_.end()) {
    // Every launch and every function that takes a dim3 means the toolkit's.
    const clang::CXXRecordDecl *record =
        braces.type.isNull() ? nullptr : braces.type->getAsCXXRecordDecl();
    return plainName(record) == "dim3" && !collector_.isUsers(*record);
  }
  FixedTypes types(collector_, braces.range.getBegin());
  const auto &[type, anchor, decl] = owner->second;
  return (decl == nullptr || types.isSureToBeSeen(*decl)) && types.isFixed(type, anchor) &&
         (isTypedef || !types.hasTypedefFor(target));
}

/// Another build of the tree may have `typedef double real` for this one's float, so the cast names
/// the typedef. Empty for a type that is neither a typedef nor built in.
std::string NarrowingFixer::spell(clang::QualType type) const {
  clang::PrintingPolicy policy = collector_.context().getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  for (type = type.getUnqualifiedType(); !type.isCanonical();) {
    if (const auto *alias = llvm::dyn_cast<clang::TypedefType>(type.getTypePtr());
        alias != nullptr && FixedTypes::isNameable(*alias->getDecl(), collector_.request())) {
      std::string name;
      llvm::raw_string_ostream out(name);
      alias->getDecl()->printQualifiedName(out, policy);
      return name;
    }
    const clang::QualType inner =
        type.getSingleStepDesugaredType(collector_.context()).getUnqualifiedType();
    type = inner == type ? type.getCanonicalType() : inner;
  }
  return type->isBuiltinType() ? type.getAsString(policy) : "";
}

Fix NarrowingFixer::fix(const Complaint &complaint) const {
  const clang::ASTContext &context = collector_.context();
  const clang::SourceManager &sources = context.getSourceManager();
  if (complaint.diagnostic.getRanges().empty() || complaint.target.isNull())
    return {};
  const clang::CharSourceRange value = complaint.diagnostic.getRanges().front();
  const Braces *braces = bracesAround(value.getBegin());
  const std::string type = spell(complaint.target);
  if (braces == nullptr || type.empty())
    return {};
  const clang::QualType target = complaint.target.getCanonicalType().getUnqualifiedType();
  if (!holdsEverywhere(*braces, target, type != target.getAsString(context.getPrintingPolicy())))
    return {};
  const clang::SourceLocation brace = braces->range.getBegin();
  if (braces->isInTemplate && braces->fixedType.isInvalid())
    return {};
  if (collector_.isInMacroBody(brace) &&
      (braces->fixedType.isInvalid() ||
       sources.getFileID(braces->fixedType) != sources.getFileID(brace)))
    return {};
  const clang::SourceLocation first = besideBrace(value.getBegin(), brace, false, context);
  const clang::SourceLocation last = besideBrace(value.getEnd(), brace, true, context);
  if (first.isInvalid() || last.isInvalid())
    return {};
  // __VA_ARGS__ and `values...` stand for several values, which may initialise different types.
  const llvm::StringRef written =
      clang::Lexer::getSourceText(clang::CharSourceRange::getTokenRange(
                                      sources.getSpellingLoc(first), sources.getSpellingLoc(last)),
                                  sources, context.getLangOpts());
  const auto next =
      clang::Lexer::findNextToken(sources.getSpellingLoc(last), sources, context.getLangOpts());
  const std::string cast = openCast(type, first != value.getBegin() || last != value.getEnd());
  if (cast.empty() || written.empty() || written.contains("__VA_") ||
      (next && next->is(clang::tok::ellipsis)))
    return {};
  return {collector_.insertion(first, cast),
          collector_.insertion(clang::Lexer::getLocForEndOfToken(sources.getSpellingLoc(last), 0,
                                                                 sources, context.getLangOpts()),
                               ")")};
}

} // namespace musaport::semantic
