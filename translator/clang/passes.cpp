// Finds where the host pass and the device pass disagree about a kernel. nvcc makes its launch code
// from the device pass. Clang makes it in the host pass, for which it also instantiates the body.

#include "clang/visitor.h"

#include "clang/AST/GlobalDecl.h"
#include "clang/AST/Mangle.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/PPConditionalDirectiveRecord.h"

namespace musaport::semantic {
namespace {

class PassVisitor : public Visitor {
public:
  PassVisitor(Collector &into, DevicePass &device)
      : Visitor(into), context_(into.context()), device_(device),
        mangler_(context_.getLangOpts().CUDAIsDevice
                     ? context_.createMangleContext()
                     : context_.createDeviceMangleContext(*context_.getAuxTargetInfo())) {}

  bool VisitFunctionDecl(clang::FunctionDecl *kernel) override {
    if (!kernel->hasAttr<clang::CUDAGlobalAttr>() || kernel->isDependentContext())
      return true;
    const clang::FunctionDecl *pattern = kernel->getTemplateInstantiationPattern();
    if (!context_.getLangOpts().CUDAIsDevice && pattern != nullptr && device_.isClean)
      hideBodyFromHost(*pattern);
    if (kernel->isInvalidDecl() || !kernel->doesThisDeclarationHaveABody())
      return true;
    std::string name;
    llvm::raw_string_ostream nameOut(name);
    kernel->getNameForDiagnostic(nameOut, context_.getPrintingPolicy(), /*Qualified=*/true);
    std::string symbol;
    llvm::raw_string_ostream symbolOut(symbol);
    if (mangler_->shouldMangleDeclName(kernel))
      mangler_->mangleName({kernel, clang::KernelReferenceKind::Kernel}, symbolOut);
    if (context_.getLangOpts().CUDAIsDevice)
      device_.symbolsByKernel[name].insert(symbol);
    else if (const auto known = device_.symbolsByKernel.find(name);
             known != device_.symbolsByKernel.end() ? !known->second.contains(symbol)
                                                    : device_.isClean && pattern != nullptr)
      collector.addMccError(mcc::passesDisagree,
                            (pattern != nullptr ? pattern : kernel)->getLocation(),
                            "the host pass chooses this kernel and the device pass does not, so "
                            "its launch finds nothing to run");
    return true;
  }

private:
  /// The host needs nothing of a kernel's body, so one that only the device pass can instantiate
  /// may be kept from it.
  void hideBodyFromHost(const clang::FunctionDecl &pattern) {
    const auto *body = llvm::dyn_cast_or_null<clang::CompoundStmt>(pattern.getBody());
    if (body == nullptr || !collector.hasErrorsIn(body->getSourceRange()))
      return;
    const clang::SourceLocation open = body->getLBracLoc();
    const clang::SourceLocation close = body->getRBracLoc();
    const bool canHide =
        open.isFileID() && close.isFileID() &&
        !collector.conditionals().areInDifferentConditionalDirectiveRegion(open, close);
    collector.addMccError(
        mcc::hostInstance, pattern.getLocation(),
        "the host pass instantiates this kernel's body, which compiles only for "
        "the device",
        canHide ? Fix{collector.insertion(open.getLocWithOffset(1), "\n#ifdef __MUSA_ARCH__\n"),
                      collector.insertion(close, "\n#endif\n")}
                : Fix{},
        /*hidesOthers=*/true);
  }

  clang::ASTContext &context_;
  DevicePass &device_;
  std::unique_ptr<clang::MangleContext> mangler_;
};

} // namespace

void comparePasses(Collector &collector, DevicePass &device) {
  if (!collector.context().getLangOpts().CUDA || !collector.preprocessing().testsForDevice)
    return;
  if (collector.context().getLangOpts().CUDAIsDevice)
    device.isClean = collector.errors().empty();
  PassVisitor(collector, device).visitAll();
}

} // namespace musaport::semantic
