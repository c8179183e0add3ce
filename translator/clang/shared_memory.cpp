// Adds up the static shared memory of each instance of a kernel, through all that it calls.

#include "clang/direct_uses.h"
#include "clang/visitor.h"

#include "clang/AST/Attr.h"

namespace musaport::semantic {
namespace {

class KernelVisitor : public Visitor {
public:
  using Visitor::Visitor;

  bool VisitFunctionDecl(clang::FunctionDecl *function) override {
    if (function->hasAttr<clang::CUDAGlobalAttr>() && function->doesThisDeclarationHaveABody() &&
        !function->isDependentContext() && function->getBody() != nullptr)
      kernels.insert(function);
    return true;
  }

  llvm::SetVector<clang::Decl *> kernels;
};

/// The function or the shared variable of known size that a use leads to, or null.
clang::Decl *targetOf(clang::Decl *used) {
  if (auto *function = llvm::dyn_cast<clang::FunctionDecl>(used))
    return function->hasAttr<clang::CUDAGlobalAttr>() ? nullptr : function->getDefinition();
  auto *variable = llvm::dyn_cast<clang::VarDecl>(used);
  return variable != nullptr && variable->hasAttr<clang::CUDASharedAttr>() &&
                 !variable->isInvalidDecl() && !variable->getType()->isDependentType() &&
                 !variable->getType()->isIncompleteType()
             ? variable->getCanonicalDecl()
             : nullptr;
}

} // namespace

void collectSharedMemory(Collector &collector) {
  if (!collector.context().getLangOpts().CUDAIsDevice)
    return;
  KernelVisitor visitor(collector);
  visitor.visitAll();
  llvm::SetVector<clang::Decl *> reached = visitor.kernels;
  llvm::DenseMap<clang::Decl *, llvm::SmallVector<clang::Decl *, 1>> users;
  for (std::size_t i = 0; i < reached.size(); ++i) {
    clang::Decl *user = reached[i];
    if (!llvm::isa<clang::FunctionDecl>(user))
      continue;
    DirectUses uses = findDirectUses(*user);
    uses.declarations.insert_range(uses.sharedLocals);
    for (clang::Decl *used : uses.declarations)
      if (clang::Decl *target = targetOf(used)) {
        reached.insert(target);
        users[target].push_back(user);
      }
  }

  // Variables are fewer than kernels, so each is followed back to those that use it.
  llvm::DenseMap<clang::Decl *, std::uint64_t> bytes;
  for (clang::Decl *each : reached) {
    const auto *variable = llvm::dyn_cast<clang::VarDecl>(each);
    if (variable == nullptr)
      continue;
    const auto size = collector.context().getTypeSizeInChars(variable->getType()).getQuantity();
    llvm::SetVector<clang::Decl *> holders;
    holders.insert(each);
    for (std::size_t i = 0; i < holders.size(); ++i) {
      bytes[holders[i]] += static_cast<std::uint64_t>(size);
      holders.insert_range(users.lookup(holders[i]));
    }
  }
  for (clang::Decl *kernel : visitor.kernels) {
    if (!bytes.contains(kernel))
      continue;
    std::string name;
    llvm::raw_string_ostream out(name);
    kernel->getAsFunction()->getNameForDiagnostic(out, collector.context().getPrintingPolicy(),
                                                  false);
    collector.add(SemanticFact::Kind::SharedMemory, kernel->getBody()->getBeginLoc(), name, {},
                  bytes[kernel]);
  }
}

} // namespace musaport::semantic
