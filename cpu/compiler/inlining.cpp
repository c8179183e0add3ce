// Inlines the functions that ask for it. Template libraries such as CuTe nest thousands of them,
// which vanish when simplified. So each is simplified before its callers take it, and one that is
// still large stays a function.

#include "device_module.h"
#include "passes/passes.h"
#include "sites.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/IPO/AlwaysInliner.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace musaport::cpu {
namespace {

class BottomUpInliner {
public:
  explicit BottomUpInliner(bool simplifies) : simplifies_(simplifies) {}

  /// Makes a function inline, whatever its size and its own wish.
  void insistOn(llvm::Function &function) {
    function.removeFnAttr(llvm::Attribute::OptimizeNone);
    function.removeFnAttr(llvm::Attribute::NoInline);
    function.addFnAttr(llvm::Attribute::AlwaysInline);
    insisted_.insert(&function);
  }

  void run(llvm::Module &module) {
    for (llvm::Function &function : module)
      visit(function);
    // This drops the functions that nothing calls any more.
    analyses_.functions.clear();
    llvm::AlwaysInlinerPass().run(module, analyses_.modules);
  }

private:
  static bool asksForInlining(const llvm::Function *function) {
    return function != nullptr && !function->isDeclaration() &&
           function->hasFnAttribute(llvm::Attribute::AlwaysInline);
  }

  void visit(llvm::Function &function) {
    if (!asksForInlining(&function) || !visited_.insert(&function).second)
      return;
    std::vector<llvm::CallBase *> calls;
    for (llvm::Instruction &instruction : llvm::instructions(function))
      if (auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction))
        calls.push_back(call);
    for (llvm::CallBase *call : calls) {
      llvm::Function *callee = call->getCalledFunction();
      if (callee != nullptr)
        visit(*callee);
      if (llvm::InlineFunctionInfo inlined; asksForInlining(callee) && finished_.contains(callee))
        llvm::InlineFunction(*call, inlined, /*MergeAttributes=*/true);
    }
    if (simplifies_) {
      tidying_.run(function, analyses_.functions);
      analyses_.functions.clear(function, function.getName());
    }
    constexpr unsigned mostInstructions = 2000;
    if (function.getInstructionCount() > mostInstructions && !insisted_.contains(&function))
      function.removeFnAttr(llvm::Attribute::AlwaysInline);
    finished_.insert(&function);
  }

  bool simplifies_;
  Analyses analyses_;
  llvm::FunctionPassManager tidying_ = tidyingPasses();
  llvm::DenseSet<const llvm::Function *> insisted_;
  llvm::DenseSet<const llvm::Function *> visited_;
  /// Those that call themselves are visited and not finished.
  llvm::DenseSet<const llvm::Function *> finished_;
};

} // namespace

void inlineWhatAsksForIt(DeviceModule &device, bool simplifies, Sites &sites) {
  BottomUpInliner inliner(simplifies);
  // A report on an emulation must name the statement that it stands for.
  if (device.isChecked)
    for (llvm::Function &function : *device.module)
      if (sites.authorOf(function) == Author::support)
        inliner.insistOn(function);
  inliner.run(*device.module);
}

} // namespace musaport::cpu
