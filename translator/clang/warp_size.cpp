#include "clang/visitor.h"

#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

namespace musaport::semantic {
namespace {

/// Follows a value through variables, parameters and results, regardless of order.
class Flow {
public:
  Flow(Collector &collector, llvm::StringRef source) : collector_(collector), source_(source) {}

  /// The declaration through which the value enters an expression, or null.
  const clang::NamedDecl *carrierIn(const clang::Stmt *expression) {
    for (std::vector<const clang::Stmt *> pending{expression}; !pending.empty();) {
      const clang::Stmt *part = pending.back();
      pending.pop_back();
      const clang::NamedDecl *decl = namedBy(part);
      if (decl != nullptr && carries(*decl))
        return decl;
      // An index, a test or an argument does not give its value to the whole.
      const auto *operation = llvm::dyn_cast_or_null<clang::BinaryOperator>(part);
      if (const auto *call = llvm::dyn_cast_or_null<clang::CallExpr>(part))
        pending.push_back(call->getCallee());
      else if (const auto *opaque = llvm::dyn_cast_or_null<clang::OpaqueValueExpr>(part))
        pending.push_back(opaque->getSourceExpr());
      else if (part != nullptr && !llvm::isa<clang::ArraySubscriptExpr, clang::LambdaExpr>(part) &&
               (operation == nullptr || !operation->isComparisonOp()))
        llvm::append_range(pending, part->children());
    }
    return nullptr;
  }

  bool carries(const clang::NamedDecl &decl) {
    return carriers_.contains(decl.getCanonicalDecl()) ||
           (plainName(&decl) == source_ && !collector_.isUsers(decl));
  }

  /// True if that is news.
  bool assign(const clang::Decl *target, const clang::Expr *value) {
    return target != nullptr && carrierIn(value) != nullptr &&
           carriers_.insert(target->getCanonicalDecl()).second;
  }

  static const clang::NamedDecl *namedBy(const clang::Stmt *expression) {
    if (const auto *member = llvm::dyn_cast_or_null<clang::MemberExpr>(expression))
      return member->getMemberDecl();
    const auto *use = llvm::dyn_cast_or_null<clang::DeclRefExpr>(expression);
    return use != nullptr ? use->getDecl() : nullptr;
  }

  void add(const clang::Decl *decl) { carriers_.insert(decl->getCanonicalDecl()); }

private:
  Collector &collector_;
  llvm::StringRef source_;
  llvm::DenseSet<const clang::Decl *> carriers_;
};

class WarpVisitor : public Visitor {
public:
  explicit WarpVisitor(Collector &into)
      : Visitor(into), size_(into, "warpSize"), thread_(into, "threadIdx") {}

  void run() {
    visitAll();
    for (bool isNews = true; isNews;) {
      isNews = false;
      for (const auto &[target, value] : assignments_)
        for (Flow *flow : {&size_, &thread_})
          isNews |= flow->assign(target, value);
    }
    for (const clang::Expr *argument : shuffleArguments_)
      report(argument);
    for (const clang::BinaryOperator *operation : divisions_)
      if (thread_.carrierIn(operation->getLHS()) != nullptr)
        report(operation->getRHS());
    for (const clang::DeclRefExpr *use : namesakes_)
      if (!size_.carries(*use->getDecl()) && llvm::isa<clang::VarDecl>(use->getDecl()) &&
          !llvm::isa<clang::ParmVarDecl>(use->getDecl()))
        collector.add(SemanticFact::Kind::OwnWarpSize, use->getLocation(), "warpSize");
  }

  bool TraverseDecl(clang::Decl *decl) override {
    const clang::Decl *outer = function_;
    function_ = llvm::isa_and_nonnull<clang::FunctionDecl>(decl) ? decl : outer;
    Visitor::TraverseDecl(decl);
    function_ = outer;
    return true;
  }

  bool VisitVarDecl(clang::VarDecl *variable) override {
    return assign(variable, variable->getInit());
  }
  bool VisitReturnStmt(clang::ReturnStmt *result) override {
    return assign(function_, result->getRetValue());
  }

  bool VisitDeclRefExpr(clang::DeclRefExpr *use) override {
    if (plainName(use->getDecl()) == "warpSize")
      namesakes_.push_back(use);
    return true;
  }

  bool VisitBinaryOperator(clang::BinaryOperator *operation) override {
    if (llvm::is_contained({clang::BO_Rem, clang::BO_Div, clang::BO_And}, operation->getOpcode()))
      divisions_.push_back(operation);
    return !operation->isAssignmentOp() ||
           assign(Flow::namedBy(operation->getLHS()->IgnoreParenImpCasts()), operation->getRHS());
  }

  bool VisitCallExpr(clang::CallExpr *call) override {
    const clang::FunctionDecl *callee = call->getDirectCallee();
    if (callee == nullptr || llvm::isa<clang::CXXOperatorCallExpr>(call))
      return true;
    if (plainName(callee).ends_with("DeviceGetAttribute") && call->getNumArgs() == 3)
      readAttribute(*call);
    const clang::FunctionDecl *definition = callee->getDefinition();
    for (unsigned i = 0; i < call->getNumArgs(); ++i) {
      if (plainName(callee).starts_with("__shfl") && i >= 2 &&
          !llvm::isa<clang::CXXDefaultArgExpr>(call->getArg(i)))
        shuffleArguments_.push_back(call->getArg(i));
      else if (definition != nullptr && i < definition->getNumParams() &&
               collector.isUsers(*definition))
        assign(definition->getParamDecl(i), call->getArg(i));
    }
    return true;
  }

private:
  bool assign(const clang::Decl *target, const clang::Expr *value) {
    if (value != nullptr && !value->getType().isNull() && value->getType()->isIntegerType())
      assignments_.emplace_back(target, value);
    return true;
  }

  void readAttribute(const clang::CallExpr &call) {
    const llvm::StringRef attribute =
        plainName(Flow::namedBy(call.getArg(1)->IgnoreParenImpCasts()));
    const auto *address =
        llvm::dyn_cast<clang::UnaryOperator>(call.getArg(0)->IgnoreParenImpCasts());
    if (address != nullptr &&
        (attribute == "musaDevAttrWarpSize" || attribute == "MU_DEVICE_ATTRIBUTE_WARP_SIZE"))
      if (const clang::NamedDecl *target = Flow::namedBy(address->getSubExpr()))
        size_.add(target);
  }

  void report(const clang::Expr *expression) {
    if (const clang::NamedDecl *carrier = size_.carrierIn(expression))
      collector.add(SemanticFact::Kind::WarpSizeUse, expression->getBeginLoc(), plainName(carrier));
  }

  Flow size_;
  Flow thread_;
  const clang::Decl *function_ = nullptr;
  std::vector<std::pair<const clang::Decl *, const clang::Expr *>> assignments_;
  std::vector<const clang::Expr *> shuffleArguments_;
  std::vector<const clang::BinaryOperator *> divisions_;
  std::vector<const clang::DeclRefExpr *> namesakes_;
};

} // namespace

void collectWarpSizeFlow(Collector &collector) {
  WarpVisitor(collector).run();
}

} // namespace musaport::semantic
