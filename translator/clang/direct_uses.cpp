#include "clang/direct_uses.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"

namespace musaport::semantic {
namespace {

class UseVisitor : public clang::DynamicRecursiveASTVisitor, public DirectUses {
public:
  explicit UseVisitor(const clang::ASTContext &context) : context_(context) {
    ShouldVisitImplicitCode = true;
  }

  void read(clang::Decl &decl) {
    hasErrors = decl.isInvalidDecl();
    if (auto *record = llvm::dyn_cast<clang::CXXRecordDecl>(&decl)) {
      for (const clang::CXXBaseSpecifier &base : record->bases())
        addType(base.getType());
      for (clang::FieldDecl *field : record->fields())
        if (field->getTypeSourceInfo() != nullptr)
          TraverseTypeLoc(field->getTypeSourceInfo()->getTypeLoc());
      return;
    }
    clang::DynamicRecursiveASTVisitor::TraverseDecl(&decl);
    if (const auto *destructor = llvm::dyn_cast<clang::CXXDestructorDecl>(&decl)) {
      for (const clang::CXXBaseSpecifier &base : destructor->getParent()->bases())
        addDestructor(base.getType());
      for (const clang::FieldDecl *field : destructor->getParent()->fields())
        addDestructor(field->getType());
    }
    // The function that a lambda converts to has no body of its own.
    if (const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&decl);
        method != nullptr && method->isLambdaStaticInvoker()) {
      if (auto *generic = method->getParent()->getDependentLambdaCallOperator())
        declarations.insert_range(generic->specializations());
      else
        add(method->getParent()->getLambdaCallOperator());
    }
  }

  bool TraverseDecl(clang::Decl *decl) override {
    if (const auto *local = llvm::dyn_cast_or_null<clang::CXXRecordDecl>(decl)) {
      holes.push_back(local->getBraceRange());
      return true;
    }
    hasErrors = hasErrors || (decl != nullptr && decl->isInvalidDecl());
    return clang::DynamicRecursiveASTVisitor::TraverseDecl(decl);
  }
  bool TraverseLambdaExpr(clang::LambdaExpr *lambda) override {
    holes.emplace_back(lambda->getIntroducerRange().getEnd(), lambda->getEndLoc());
    for (clang::Expr *value : lambda->capture_inits())
      TraverseStmt(value);
    return true;
  }
  bool TraverseIfStmt(clang::IfStmt *choice) override {
    const std::optional<bool> holds = constantValueOf(choice->getCond());
    if (!holds)
      return clang::DynamicRecursiveASTVisitor::TraverseIfStmt(choice);
    if (const clang::Stmt *dead = *holds ? choice->getElse() : choice->getThen())
      holes.push_back(dead->getSourceRange());
    return TraverseStmt(choice->getInit()) &&
           TraverseStmt(*holds ? choice->getThen() : choice->getElse());
  }
  bool TraverseConditionalOperator(clang::ConditionalOperator *choice) override {
    const std::optional<bool> holds = constantValueOf(choice->getCond());
    if (!holds)
      return clang::DynamicRecursiveASTVisitor::TraverseConditionalOperator(choice);
    holes.push_back((*holds ? choice->getFalseExpr() : choice->getTrueExpr())->getSourceRange());
    return TraverseStmt(*holds ? choice->getTrueExpr() : choice->getFalseExpr());
  }

  bool VisitExpr(clang::Expr *expression) override {
    hasErrors = hasErrors || expression->containsErrors();
    return true;
  }
  bool VisitDeclRefExpr(clang::DeclRefExpr *use) override {
    return use->isNonOdrUse() == clang::NOUR_Unevaluated || add(use->getDecl());
  }
  bool VisitMemberExpr(clang::MemberExpr *use) override {
    if (use->isNonOdrUse() == clang::NOUR_Unevaluated)
      return true;
    auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(use->getMemberDecl());
    if (method == nullptr || !method->isVirtual() || use->hasQualifier())
      return add(use->getMemberDecl());
    return addVirtual(*method, use->getBase());
  }
  bool VisitCallExpr(clang::CallExpr *call) override {
    auto *method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(call->getDirectCallee());
    if (method != nullptr && method->isVirtual() && llvm::isa<clang::CXXOperatorCallExpr>(call))
      return addVirtual(*method, call->getArg(0));
    if (call->getDirectCallee() != nullptr || call->isTypeDependent())
      return true;
    clang::QualType type = call->getCallee()->getType();
    if (call->getCallee()->hasPlaceholderType(clang::BuiltinType::BoundMember))
      type = clang::Expr::findBoundMemberType(call->getCallee());
    if (!type.isNull())
      pointerCalls.insert(
          (type->isPointerType() ? type->getPointeeType() : type).getCanonicalType().getTypePtr());
    return true;
  }
  bool VisitCXXConstructExpr(clang::CXXConstructExpr *use) override {
    return add(use->getConstructor());
  }
  bool VisitCXXInheritedCtorInitExpr(clang::CXXInheritedCtorInitExpr *use) override {
    return add(use->getConstructor());
  }
  bool VisitCXXDefaultInitExpr(clang::CXXDefaultInitExpr *use) override {
    return add(use->getField());
  }
  bool VisitCXXBindTemporaryExpr(clang::CXXBindTemporaryExpr *value) override {
    return addDestructor(value->getType());
  }
  bool VisitCXXNewExpr(clang::CXXNewExpr *use) override { return add(use->getOperatorNew()); }
  bool VisitCXXDeleteExpr(clang::CXXDeleteExpr *use) override {
    if (const clang::CXXDestructorDecl *destructor = destructorOf(use->getDestroyedType());
        destructor != nullptr && destructor->isVirtual())
      virtualCalls.insert(destructor->getCanonicalDecl());
    return add(use->getOperatorDelete()) && addDestructor(use->getDestroyedType());
  }
  bool VisitVarDecl(clang::VarDecl *variable) override {
    if (const auto *cleanup = variable->getAttr<clang::CleanupAttr>())
      add(cleanup->getFunctionDecl());
    return llvm::isa<clang::ParmVarDecl>(variable) || addDestructor(variable->getType());
  }
  bool VisitTypeLoc(clang::TypeLoc type) override { return addType(type.getType()); }

private:
  /// These all give true, so that the visit goes on.
  bool add(clang::Decl *decl) {
    // A field is part of its class, but for its initialiser.
    const auto *variable = llvm::dyn_cast_or_null<clang::VarDecl>(decl);
    const auto *field = llvm::dyn_cast_or_null<clang::FieldDecl>(decl);
    if (decl != nullptr && (variable == nullptr || variable->isFileVarDecl()) &&
        (field == nullptr || field->hasInClassInitializer()) &&
        !llvm::isa<clang::BindingDecl>(decl))
      declarations.insert(decl);
    else if (variable != nullptr && variable->hasAttr<clang::CUDASharedAttr>())
      sharedLocals.insert(decl);
    return true;
  }
  bool addType(clang::QualType type) {
    if (const auto *alias = llvm::dyn_cast<clang::TypedefType>(type))
      add(alias->getDecl());
    if (const auto *instance = llvm::dyn_cast<clang::TemplateSpecializationType>(type);
        instance != nullptr && instance->isTypeAlias())
      add(instance->getTemplateName().getAsTemplateDecl()->getTemplatedDecl());
    const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
    return record == nullptr || add(record->getDefinition());
  }
  bool addDestructor(clang::QualType type) { return add(destructorOf(type)); }
  bool addVirtual(clang::CXXMethodDecl &method, const clang::Expr *object) {
    if (clang::CXXMethodDecl *known = method.getDevirtualizedMethod(object, false))
      return add(known);
    virtualCalls.insert(method.getCanonicalDecl());
    return true;
  }

  static clang::CXXDestructorDecl *destructorOf(clang::QualType type) {
    const clang::CXXRecordDecl *record =
        type.isNull() ? nullptr : type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    return record != nullptr && record->hasDefinition() && !record->hasTrivialDestructor()
               ? record->getDestructor()
               : nullptr;
  }

  [[nodiscard]] std::optional<bool> constantValueOf(const clang::Expr *condition) const {
    clang::Expr::EvalResult result;
    if (condition == nullptr || condition->isValueDependent() ||
        !condition->EvaluateAsInt(result, context_))
      return std::nullopt;
    return result.Val.getInt().getBoolValue();
  }

  const clang::ASTContext &context_;
};

} // namespace

DirectUses findDirectUses(clang::Decl &decl) {
  UseVisitor visitor(decl.getASTContext());
  visitor.read(decl);
  return std::move(static_cast<DirectUses &>(visitor));
}

} // namespace musaport::semantic
