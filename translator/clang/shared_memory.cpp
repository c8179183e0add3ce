#include "clang/visitor.h"

#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"

namespace musaport::semantic {
namespace {

/// The shared variables that a kernel uses, through all that it calls.
class Usage : public clang::DynamicRecursiveASTVisitor {
public:
  explicit Usage(clang::FunctionDecl &kernel) {
    functions_.insert(&kernel);
    for (std::size_t next = 0; next < functions_.size();)
      TraverseStmt(functions_[next++]->getBody());
  }

  bool VisitDeclRefExpr(clang::DeclRefExpr *use) override { return add(use->getDecl()); }
  bool VisitMemberExpr(clang::MemberExpr *use) override { return add(use->getMemberDecl()); }
  bool VisitCXXConstructExpr(clang::CXXConstructExpr *use) override {
    return add(use->getConstructor());
  }

  llvm::SetVector<const clang::VarDecl *> variables;

private:
  bool add(clang::ValueDecl *decl) {
    if (auto *function = llvm::dyn_cast<clang::FunctionDecl>(decl);
        function != nullptr && function->hasBody() && !function->hasAttr<clang::CUDAGlobalAttr>())
      functions_.insert(function->getDefinition());
    const auto *variable = llvm::dyn_cast<clang::VarDecl>(decl);
    if (variable != nullptr && variable->hasAttr<clang::CUDASharedAttr>() &&
        !variable->isInvalidDecl() && !variable->getType()->isDependentType() &&
        !variable->getType()->isIncompleteType())
      variables.insert(variable->getCanonicalDecl());
    return true;
  }

  llvm::SetVector<clang::FunctionDecl *> functions_;
};

class KernelVisitor : public Visitor {
public:
  using Visitor::Visitor;

  bool VisitFunctionDecl(clang::FunctionDecl *function) override {
    if (!function->hasAttr<clang::CUDAGlobalAttr>() || !function->doesThisDeclarationHaveABody() ||
        function->isDependentContext())
      return true;
    std::uint64_t bytes = 0;
    for (const clang::VarDecl *variable : Usage(*function).variables)
      bytes += static_cast<std::uint64_t>(
          collector.context().getTypeSizeInChars(variable->getType()).getQuantity());
    std::string name;
    llvm::raw_string_ostream out(name);
    function->getNameForDiagnostic(out, collector.context().getPrintingPolicy(), false);
    if (function->getBody() != nullptr)
      collector.add(SemanticFact::Kind::SharedMemory, function->getBody()->getBeginLoc(), name, {},
                    bytes);
    return true;
  }
};

} // namespace

void collectSharedMemory(Collector &collector) {
  if (collector.context().getLangOpts().CUDAIsDevice)
    KernelVisitor(collector).visitAll();
}

} // namespace musaport::semantic
