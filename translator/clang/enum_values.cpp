// Finds the enums of math libraries that are used as numbers, since MUSA's have other values.

#include "rules/rule_set.h"
#include "clang/visitor.h"

#include "clang/AST/Decl.h"
#include "clang/AST/ExprCXX.h"

namespace musaport::semantic {
namespace {

class EnumVisitor : public Visitor {
public:
  using Visitor::Visitor;

  bool VisitExplicitCastExpr(clang::ExplicitCastExpr *cast) override {
    const clang::QualType from = typeOf(cast->getSubExpr());
    // A status is cast to be printed, or made from a 0.
    if (!check(from, cast->getType(), cast->getBeginLoc(), false))
      check(cast->getType(), from, cast->getBeginLoc(), isNonZeroConstant(cast->getSubExpr()));
    return true;
  }

  bool VisitBinaryOperator(clang::BinaryOperator *operation) override {
    if (operation->isLogicalOp()) {
      checkTruth(operation->getLHS());
      checkTruth(operation->getRHS());
    }
    if (operation->isLogicalOp() || operation->isCommaOp() || operation->isBitwiseOp())
      return true;
    for (const auto &[one, other] : {std::pair(operation->getLHS(), operation->getRHS()),
                                     std::pair(operation->getRHS(), operation->getLHS())})
      check(typeOf(one), typeOf(other), operation->getOperatorLoc(), isNonZeroConstant(other));
    return true;
  }

  bool VisitVarDecl(clang::VarDecl *variable) override {
    if (variable->getInit() != nullptr)
      check(typeOf(variable->getInit()), variable->getType(), variable->getLocation(), false);
    return true;
  }

  bool VisitArraySubscriptExpr(clang::ArraySubscriptExpr *element) override {
    check(typeOf(element->getIdx()), collector.context().IntTy, element->getIdx()->getBeginLoc(),
          true);
    return true;
  }

  bool VisitSwitchStmt(clang::SwitchStmt *choice) override {
    for (const clang::SwitchCase *label = choice->getSwitchCaseList(); label != nullptr;
         label = label->getNextSwitchCase())
      if (const auto *value = llvm::dyn_cast<clang::CaseStmt>(label);
          value != nullptr && choice->getCond() != nullptr)
        check(typeOf(choice->getCond()), typeOf(value->getLHS()), value->getLHS()->getBeginLoc(),
              isNonZeroConstant(value->getLHS()));
    return true;
  }

  // These take an enum's first value for zero. C has no conversion to bool in its conditions.
  bool VisitImplicitCastExpr(clang::ImplicitCastExpr *cast) override {
    return cast->getCastKind() != clang::CK_IntegralToBoolean || checkTruth(cast);
  }
  bool VisitIfStmt(clang::IfStmt *choice) override { return checkTruth(choice->getCond()); }
  bool VisitConditionalOperator(clang::ConditionalOperator *choice) override {
    return checkTruth(choice->getCond());
  }
  bool VisitUnaryOperator(clang::UnaryOperator *operation) override {
    return operation->getOpcode() != clang::UO_LNot || checkTruth(operation->getSubExpr());
  }
  bool VisitCXXScalarValueInitExpr(clang::CXXScalarValueInitExpr *zero) override {
    return checkTruth(zero);
  }
  bool VisitInitListExpr(clang::InitListExpr *list) override {
    // A struct's members that the list leaves out are zero too.
    const clang::InitListExpr *whole = list->isSemanticForm() ? list : list->getSemanticForm();
    for (const clang::Expr *value : whole->inits())
      if (llvm::isa_and_present<clang::ImplicitValueInitExpr>(value))
        check(value->getType(), collector.context().IntTy, list->getBeginLoc(), false);
    return list->getNumInits() > 0 || checkTruth(list);
  }

private:
  /// Always true, so that the visit goes on. A status is zero for success under MUSA too.
  bool checkTruth(const clang::Expr *value) {
    if (value != nullptr)
      check(typeOf(value), collector.context().IntTy, value->IgnoreParenImpCasts()->getBeginLoc(),
            false);
    return true;
  }

  /// In C an enumerator is an int, so its enum is looked up.
  [[nodiscard]] clang::QualType typeOf(const clang::Expr *expression) const {
    const clang::Expr *bare = expression->IgnoreParenImpCasts();
    if (const auto *use = llvm::dyn_cast<clang::DeclRefExpr>(bare);
        use != nullptr && llvm::isa<clang::EnumConstantDecl>(use->getDecl()))
      return collector.context().getCanonicalTagType(
          llvm::cast<clang::EnumDecl>(use->getDecl()->getDeclContext()));
    return bare->getType();
  }

  [[nodiscard]] bool isNonZeroConstant(const clang::Expr *expression) const {
    const auto value = expression->isValueDependent()
                           ? std::nullopt
                           : expression->getIntegerConstantExpr(collector.context());
    return value && *value != 0;
  }

  /// CUDA's name for a math library's enum, or "". The runtime and the driver keep CUDA's numbers.
  llvm::StringRef libraryEnum(clang::QualType type) {
    const clang::EnumDecl *decl = type.isNull() ? nullptr : type->getAsEnumDecl();
    if (decl == nullptr || collector.isUsers(*decl))
      return {};
    const auto twin = collector.request().cudaByMusa.find(
        decl->getTypedefNameForAnonDecl() != nullptr ? decl->getTypedefNameForAnonDecl()->getName()
                                                     : plainName(decl));
    const llvm::StringRef name =
        twin != collector.request().cudaByMusa.end() ? llvm::StringRef(twin->second) : "";
    static const RuleSet rules({}, /*hasBuiltins=*/false);
    return rules.list(ListId::RenumberedEnum).contains(name) ? name : "";
  }

  /// True if `enumType` is a library's enum.
  bool check(clang::QualType enumType, clang::QualType other, clang::SourceLocation where,
             bool countsForStatus) {
    const llvm::StringRef name = libraryEnum(enumType);
    const bool isStatus = name.contains("Status") || name.contains("Result");
    const bool isNumber =
        !other.isNull() && other->isIntegralOrEnumerationType() && libraryEnum(other).empty();
    if (!name.empty() && isNumber && (countsForStatus || !isStatus))
      collector.add(SemanticFact::Kind::EnumValue, where, name);
    return !name.empty();
  }
};

} // namespace

void collectEnumValues(Collector &collector) {
  EnumVisitor(collector).visitAll();
}

} // namespace musaport::semantic
