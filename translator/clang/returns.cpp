// Finds device functions whose result is undefined in ways that nvcc lets work. After one that runs
// off its end, Clang deletes the code that leads there. One that returns a local's address gives
// Clang's callers whatever has since taken that local's place.

#include "clang/visitor.h"

#include "clang/AST/ExprCXX.h"
#include "clang/Analysis/CFG.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

namespace musaport::semantic {
namespace {

/// Clang's own warning for this is given only in units without errors.
bool mayRunOffEnd(const clang::FunctionDecl &function) {
  clang::CFG::BuildOptions options;
  const auto graph =
      clang::CFG::buildCFG(&function, function.getBody(), &function.getASTContext(), options);
  if (graph == nullptr)
    return false;
  const auto leaves = [](const clang::CFGElement &element) {
    const auto statement = element.getAs<clang::CFGStmt>();
    return statement && llvm::isa<clang::ReturnStmt, clang::CXXThrowExpr>(statement->getStmt());
  };
  clang::CFGBlock::FilterOptions filter;
  filter.IgnoreDefaultsWithCoveredEnums = 1;
  llvm::SetVector<const clang::CFGBlock *> reached;
  reached.insert(&graph->getEntry());
  for (std::size_t i = 0; i < reached.size(); ++i)
    if (const clang::CFGBlock *block = reached[i];
        !block->hasNoReturnElement() && llvm::none_of(*block, leaves))
      for (const clang::CFGBlock *next : block->succs())
        if (next != nullptr && !clang::CFGBlock::FilterEdge(filter, block, next))
          reached.insert(next);
  return reached.contains(&graph->getExit());
}

/// The statements and expressions of a body, without those of its lambdas.
std::vector<const clang::Stmt *> partsOf(const clang::Stmt *body) {
  std::vector<const clang::Stmt *> parts{body};
  for (std::size_t i = 0; i < parts.size(); ++i)
    if (!llvm::isa<clang::LambdaExpr>(parts[i]))
      llvm::copy_if(parts[i]->children(), std::back_inserter(parts), std::identity());
  return parts;
}

/// Follows the address of one function's local into its result, through the functions and
/// constructors that pass it on.
class AddressFlow {
public:
  explicit AddressFlow(const clang::FunctionDecl &owner) : owner_(owner) {}

  /// The local whose address the value holds, or null.
  const clang::VarDecl *localIn(const clang::Expr *value) {
    constexpr unsigned mostSteps = 2000;
    if (value == nullptr || ++steps_ > mostSteps || value->getType()->isArithmeticType() ||
        value->getType()->isEnumeralType())
      return nullptr;
    value = value->IgnoreParens();
    if (const auto *use = llvm::dyn_cast<clang::DeclRefExpr>(value))
      return localInVariable(llvm::dyn_cast<clang::VarDecl>(use->getDecl()));
    if (const auto *cast = llvm::dyn_cast<clang::CastExpr>(value))
      return cast->getCastKind() == clang::CK_ArrayToPointerDecay ? localAt(cast->getSubExpr())
                                                                  : localIn(cast->getSubExpr());
    if (const auto *operation = llvm::dyn_cast<clang::UnaryOperator>(value))
      return operation->getOpcode() == clang::UO_AddrOf ? localAt(operation->getSubExpr())
                                                        : nullptr;
    if (const auto *object = llvm::dyn_cast<clang::CXXConstructExpr>(value))
      return localInCall(object->getConstructor(), {object->getArgs(), object->getNumArgs()});
    if (const auto *call = llvm::dyn_cast<clang::CallExpr>(value))
      return llvm::isa<clang::CXXOperatorCallExpr>(call)
                 ? nullptr
                 : localInCall(call->getDirectCallee(), {call->getArgs(), call->getNumArgs()});
    const auto *sum = llvm::dyn_cast<clang::BinaryOperator>(value);
    if (llvm::isa<clang::InitListExpr, clang::FullExpr, clang::MaterializeTemporaryExpr,
                  clang::CXXBindTemporaryExpr>(value) ||
        (sum != nullptr && sum->isAdditiveOp()))
      for (const clang::Stmt *part : value->children())
        if (const clang::VarDecl *local = localIn(llvm::dyn_cast_or_null<clang::Expr>(part)))
          return local;
    return nullptr;
  }

  /// The local that an object is, or is part of.
  const clang::VarDecl *localAt(const clang::Expr *object) const {
    for (;;) {
      object = object->IgnoreParenNoopCasts(owner_.getASTContext());
      const auto *member = llvm::dyn_cast<clang::MemberExpr>(object);
      const auto *element = llvm::dyn_cast<clang::ArraySubscriptExpr>(object);
      if (member != nullptr && !member->isArrow() &&
          llvm::isa<clang::FieldDecl>(member->getMemberDecl()) &&
          !member->getMemberDecl()->getType()->isReferenceType())
        object = member->getBase();
      else if (element != nullptr && element->getBase()->IgnoreImpCasts()->getType()->isArrayType())
        object = element->getBase()->IgnoreImpCasts();
      else
        break;
    }
    const auto *use = llvm::dyn_cast<clang::DeclRefExpr>(object);
    const auto *variable =
        use != nullptr ? llvm::dyn_cast<clang::VarDecl>(use->getDecl()) : nullptr;
    return variable != nullptr && variable->hasLocalStorage() &&
                   variable->getDeclContext() == &owner_ && !variable->getType()->isReferenceType()
               ? variable
               : nullptr;
  }

private:
  /// A variable that is assigned to later may hold anything by then.
  const clang::VarDecl *localInVariable(const clang::VarDecl *variable) {
    const auto *function = variable != nullptr
                               ? llvm::dyn_cast<clang::FunctionDecl>(variable->getDeclContext())
                               : nullptr;
    if (function == nullptr || !function->hasBody() ||
        llvm::any_of(partsOf(function->getBody()), [&](const clang::Stmt *part) {
          const auto *operation = llvm::dyn_cast<clang::BinaryOperator>(part);
          return operation != nullptr && operation->getOpcode() == clang::BO_Assign &&
                 operation->getLHS()->getReferencedDeclOfCallee() == variable;
        }))
      return nullptr;
    return llvm::isa<clang::ParmVarDecl>(variable) ? parameters_.lookup(variable)
                                                   : localIn(variable->getInit());
  }

  const clang::VarDecl *localInCall(const clang::FunctionDecl *callee,
                                    llvm::ArrayRef<const clang::Expr *> arguments) {
    const auto *constructor = llvm::dyn_cast_or_null<clang::CXXConstructorDecl>(callee);
    if (constructor != nullptr && constructor->isCopyOrMoveConstructor())
      return localIn(arguments.front());
    if (callee == nullptr || !callee->hasBody(callee))
      return nullptr;
    bool getsAddress = false;
    for (const auto [parameter, argument] : llvm::zip(callee->parameters(), arguments)) {
      const clang::VarDecl *local = localIn(argument);
      parameters_[parameter] = local;
      getsAddress |= local != nullptr;
    }
    if (!getsAddress)
      return nullptr;
    std::vector<const clang::Expr *> results;
    if (constructor != nullptr)
      for (const clang::CXXCtorInitializer *member :
           llvm::cast<clang::CXXConstructorDecl>(callee)->inits())
        results.push_back(member->getInit());
    for (const clang::Stmt *part : partsOf(callee->getBody()))
      if (const auto *result = llvm::dyn_cast<clang::ReturnStmt>(part))
        results.push_back(result->getRetValue());
    for (const clang::Expr *result : results)
      if (const clang::VarDecl *local = localIn(result))
        return local;
    return nullptr;
  }

  const clang::FunctionDecl &owner_;
  llvm::DenseMap<const clang::VarDecl *, const clang::VarDecl *> parameters_;
  unsigned steps_ = 0;
};

class ReturnVisitor : public Visitor {
public:
  using Visitor::Visitor;

  bool TraverseDecl(clang::Decl *decl) override {
    const auto *function = llvm::dyn_cast_or_null<clang::FunctionDecl>(decl);
    const llvm::SaveAndRestore outer(
        isOnDevice_, isOnDevice_ || (function != nullptr && isForDevice(*function)));
    if (function != nullptr && isOnDevice_)
      check(*function);
    return Visitor::TraverseDecl(decl);
  }
  bool VisitLambdaExpr(clang::LambdaExpr *lambda) override {
    if (isOnDevice_ || isForDevice(*lambda->getCallOperator()))
      check(*lambda->getCallOperator());
    return true;
  }

private:
  void check(const clang::FunctionDecl &function) {
    if (!function.doesThisDeclarationHaveABody() || function.getBody() == nullptr ||
        function.isDependentContext() || function.isInvalidDecl() || function.isDefaulted() ||
        function.getReturnType()->isVoidType() ||
        collector.hasErrorsIn(function.getBody()->getSourceRange()))
      return;

    for (const clang::Stmt *part : partsOf(function.getBody())) {
      const auto *result = llvm::dyn_cast<clang::ReturnStmt>(part);
      if (result == nullptr || result->getRetValue() == nullptr)
        continue;
      AddressFlow flow(function);
      if (const clang::VarDecl *local = function.getReturnType()->isReferenceType()
                                            ? flow.localAt(result->getRetValue())
                                            : flow.localIn(result->getRetValue()))
        collector.addMccError(mcc::localAddress, result->getBeginLoc(),
                              "the result points to '" + local->getNameAsString() +
                                  "', which ends with this function");
    }
    const auto *body = llvm::dyn_cast<clang::CompoundStmt>(function.getBody());
    if (body != nullptr && mayRunOffEnd(function))
      collector.addMccError(mcc::missingReturn, body->getRBracLoc(),
                            "this function can end without returning its value",
                            addReturn(function, *body));
  }

  /// The value was undefined, so any will do. It must compile in every instance.
  [[nodiscard]] Fix addReturn(const clang::FunctionDecl &function,
                              const clang::CompoundStmt &body) const {
    const clang::FunctionDecl *pattern = function.getTemplateInstantiationPattern();
    const clang::QualType written =
        (pattern != nullptr ? *pattern : function).getDeclaredReturnType();
    const clang::QualType type = function.getReturnType();
    const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
    if (written->getContainedAutoType() != nullptr || body.getRBracLoc().isMacroID() ||
        (!type->isScalarType() && (record == nullptr || !record->hasDefaultConstructor())))
      return {};
    const auto *parameter = written->getAs<clang::TemplateTypeParmType>();
    // Unlike `{}`, this also suits void.
    const std::string value = parameter != nullptr && parameter->getIdentifier() != nullptr
                                  ? parameter->getIdentifier()->getName().str() + "()"
                                  : "{}";
    return {collector.insertion(body.getRBracLoc(), "return " + value + "; ")};
  }

  bool isOnDevice_ = false;
};

} // namespace

void collectUndefinedResults(Collector &collector) {
  if (collector.context().getLangOpts().CUDAIsDevice)
    ReturnVisitor(collector).visitAll();
}

} // namespace musaport::semantic
