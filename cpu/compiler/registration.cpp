#include "base/user_error.h"
#include "device_module.h"

#include <musaport_cpu/abi.h>

#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace musaport::cpu {
namespace {

llvm::Function *startFunction(llvm::Module &module, llvm::IRBuilder<> &builder,
                              const llvm::Twine &name, llvm::ArrayRef<llvm::Type *> parameters) {
  llvm::Function *function = llvm::Function::Create(
      llvm::FunctionType::get(builder.getVoidTy(), parameters, /*isVarArg=*/false),
      llvm::GlobalValue::InternalLinkage, name, module);
  function->setUWTableKind(llvm::UWTableKind::Default);
  builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", function));
  return function;
}

llvm::Type *typeOf(const llvm::Argument &parameter) {
  return parameter.hasByValAttr() ? parameter.getParamByValType() : parameter.getType();
}

/// Whether the loop over the threads would take much of the kernel's time.
bool isBrief(const llvm::Function &kernel) {
  constexpr unsigned mostInstructions = 200;
  llvm::SmallVector<std::pair<const llvm::BasicBlock *, const llvm::BasicBlock *>> loops;
  llvm::FindFunctionBackedges(kernel, loops);
  return loops.empty() && kernel.getInstructionCount() <= mostInstructions;
}

/// Makes a RunRow: do kernel(arguments...); while (++thread.index.x < thread.rowEnd);
llvm::Function *makeEntry(const std::string &name, llvm::Function &kernel) {
  llvm::IRBuilder<> builder(kernel.getContext());
  llvm::Function *entry =
      startFunction(*kernel.getParent(), builder, name + ".threads", {builder.getPtrTy()});
  entry->addFnAttrs(llvm::AttrBuilder(kernel.getContext(), kernel.getAttributes().getFnAttrs()));
  // Clang marks every kernel as not to be inlined. That stays for one with debug information, which
  // it would lose in a function that has none.
  if (kernel.getSubprogram() == nullptr && !kernel.hasOptNone())
    kernel.removeFnAttr(llvm::Attribute::NoInline);

  std::vector<llvm::Value *> arguments;
  for (const llvm::Argument &parameter : kernel.args()) {
    llvm::Value *slot =
        builder.CreateConstGEP1_32(builder.getPtrTy(), entry->getArg(0), parameter.getArgNo());
    llvm::Value *address = builder.CreateLoad(builder.getPtrTy(), slot);
    arguments.push_back(
        parameter.hasByValAttr() ? address : builder.CreateLoad(parameter.getType(), address));
  }
  llvm::Value *threadX = runningMember(builder, offsetof(Running, thread.index.x));
  llvm::Value *rowEnd = runningMember(builder, offsetof(Running, thread.rowEnd));
  llvm::Value *first = builder.CreateLoad(builder.getInt32Ty(), threadX);
  llvm::BasicBlock *start = builder.GetInsertBlock();
  llvm::BasicBlock *loop = llvm::BasicBlock::Create(kernel.getContext(), "", entry);
  llvm::BasicBlock *done = llvm::BasicBlock::Create(kernel.getContext(), "", entry);
  builder.CreateBr(loop);

  builder.SetInsertPoint(loop);
  llvm::PHINode *x = builder.CreatePHI(builder.getInt32Ty(), 2);
  builder.CreateStore(x, threadX);
  builder.CreateCall(&kernel, arguments)
      ->setAttributes(kernel.getAttributes().removeFnAttributes(kernel.getContext()));
  llvm::Value *next =
      builder.CreateAdd(x, builder.getInt32(1), "", /*HasNUW=*/true, /*HasNSW=*/true);
  llvm::Instruction *again = builder.CreateCondBr(
      builder.CreateICmpULT(next, builder.CreateLoad(builder.getInt32Ty(), rowEnd)), loop, done);
  if (isBrief(kernel)) {
    llvm::LLVMContext &context = kernel.getContext();
    llvm::MDNode *unroll =
        llvm::MDNode::get(context, {llvm::MDString::get(context, "llvm.loop.unroll.count"),
                                    llvm::ConstantAsMetadata::get(builder.getInt32(4))});
    again->setMetadata(llvm::LLVMContext::MD_loop,
                       llvm::makePostTransformationMetadata(context, nullptr, {}, {unroll}));
  }
  x->addIncoming(first, start);
  x->addIncoming(next, loop);

  builder.SetInsertPoint(done);
  builder.CreateRetVoid();
  return entry;
}

bool isManaged(const llvm::GlobalVariable &shadow) {
  // Each annotation is a struct of the variable, the text and its place.
  return llvm::any_of(shadow.users(), [](const llvm::User *user) {
    llvm::StringRef text;
    return llvm::isa<llvm::ConstantStruct>(user) && user->getNumOperands() > 1 &&
           user->getOperand(1)->getType()->isPointerTy() &&
           llvm::getConstantStringInfo(user->getOperand(1), text) && text == "musaport.managed";
  });
}

/// Makes host code use the device's variable itself.
void shareWithHost(llvm::GlobalVariable &shadow, llvm::GlobalVariable &storage) {
  llvm::GlobalAlias *alias = llvm::GlobalAlias::create(shadow.getLinkage(), "", &storage);
  alias->setVisibility(shadow.getVisibility());
  alias->takeName(&shadow);
  shadow.replaceAllUsesWith(alias);
  shadow.eraseFromParent();
}

class Registrar {
public:
  explicit Registrar(DeviceModule &device)
      : device_(device), module_(*device.module), builder_(module_.getContext()) {
    // Before the constructors of the program's own objects, which may launch kernels.
    constexpr int priority = 101;
    llvm::appendToGlobalCtors(module_, startFunction(module_, builder_, "musaport.register", {}),
                              priority);
    builder_.SetInsertPoint(builder_.CreateRetVoid());
  }

  void startChecks(const std::vector<llvm::GlobalVariable *> &deviceData) {
    callRuntime(builder_, "musaportStartChecks", {});
    for (llvm::GlobalVariable *data : deviceData)
      callRuntime(builder_, "musaportAddDeviceData",
                  {data, builder_.getInt64(sizeOf(data->getValueType()))});
  }

  void addShared(const SharedVariable &variable) {
    callRuntime(builder_, "musaportAddShared",
                {variable.offset, builder_.getInt32(variable.size),
                 builder_.getInt32(variable.alignment), builder_.getInt32(variable.lowBits)});
  }

  /// `onHost` is a kernel's stub or a variable's shadow. The device pass may have left it out.
  void add(llvm::Value &onHost, const std::string &name) {
    if (const auto kernel = device_.kernels.find(name); kernel != device_.kernels.end())
      addKernel(onHost, name, kernel->second);
    if (const auto variable = device_.variables.find(name);
        variable != device_.variables.end() && !variable->second->isDeclaration())
      addVariable(llvm::cast<llvm::GlobalVariable>(onHost), *variable->second);
  }

private:
  [[nodiscard]] std::uint64_t sizeOf(llvm::Type *type) const {
    return module_.getDataLayout().getTypeAllocSize(type);
  }

  void addKernel(llvm::Value &stub, const std::string &name, const DeviceKernel &kernel) {
    std::vector<std::uint32_t> sizes;
    for (const llvm::Argument &parameter : kernel.function->args()) {
      const llvm::Align alignment = module_.getDataLayout().getValueOrABITypeAlignment(
          parameter.hasByValAttr() ? parameter.getParamAlign() : std::nullopt, typeOf(parameter));
      sizes.push_back(static_cast<std::uint32_t>(sizeOf(typeOf(parameter))));
      sizes.push_back(static_cast<std::uint32_t>(alignment.value()));
    }
    sizes.push_back(0);
    llvm::Constant *table = llvm::ConstantDataArray::get(module_.getContext(), sizes);
    llvm::Constant *entry = llvm::ConstantPointerNull::get(builder_.getPtrTy());
    if (kernel.regions == nullptr)
      entry = makeEntry(name, *kernel.function);
    callRuntime(builder_, "musaportAddKernel",
                {&stub, builder_.CreateGlobalString(name), entry,
                 new llvm::GlobalVariable(module_, table->getType(), /*isConstant=*/true,
                                          llvm::GlobalValue::PrivateLinkage, table),
                 builder_.getInt32(kernel.staticSharedBytes), builder_.getInt32(kernel.maxThreads),
                 builder_.getInt32(device_.target.arch)});
    for (const SharedVariable &variable : device_.sharedVariables)
      if (kernel.sharedNames.contains(variable.name))
        callRuntime(builder_, "musaportAddSharedUse",
                    {&stub, variable.offset, builder_.getInt32(variable.size)});
    if (kernel.regions != nullptr)
      callRuntime(builder_, "musaportAddRegions",
                  {&stub, kernel.regions,
                   builder_.getInt32(static_cast<unsigned>(
                       kernel.regions->getValueType()->getArrayNumElements()))});
    if (device_.isChecked)
      callRuntime(builder_, "musaportMarkChecked", {&stub});
  }

  void addVariable(llvm::GlobalVariable &shadow, llvm::GlobalVariable &storage) {
    // The host may copy to any symbol, so none is constant.
    storage.setConstant(false);
    callRuntime(builder_, "musaportAddVariable",
                {&shadow, &storage, builder_.getInt64(sizeOf(storage.getValueType()))});
    if (isManaged(shadow))
      shareWithHost(shadow, storage);
  }

  DeviceModule &device_;
  llvm::Module &module_;
  llvm::IRBuilder<> builder_;
};

/// Removes what Clang has generated to register with CUDA's runtime, and renames its launches.
void removeCudaRuntime(llvm::Module &module) {
  llvm::transformGlobalCtors(module, [](llvm::Constant *entry) {
    return entry->getOperand(1)->getName() == "__cuda_module_ctor" ? nullptr : entry;
  });
  std::vector<llvm::GlobalValue *> generated;
  for (llvm::GlobalValue &value : module.global_values())
    for (const char *prefix : {"__cuda_module_", "__cuda_register_globals", "__cuda_fatbin_wrapper",
                               "__cuda_gpubin_handle", "__fatbinwrap"})
      if (value.getName().starts_with(prefix))
        generated.push_back(&value);
  for (llvm::GlobalValue *value : generated) {
    value->replaceAllUsesWith(llvm::PoisonValue::get(value->getType()));
    value->eraseFromParent();
  }

  for (const auto &[cuda, musa] : {std::pair{"cudaLaunchKernel", "musaLaunchKernel"},
                                   {"__cudaPushCallConfiguration", "__musaPushCallConfiguration"},
                                   {"__cudaPopCallConfiguration", "__musaPopCallConfiguration"}})
    if (llvm::Function *function = module.getFunction(cuda))
      function->replaceAllUsesWith(
          module.getOrInsertFunction(musa, function->getFunctionType(), function->getAttributes())
              .getCallee());
}

} // namespace

void joinHost(DeviceModule &device, std::unique_ptr<llvm::Module> host) {
  llvm::Module &module = *device.module;
  std::vector<llvm::GlobalVariable *> deviceData;
  for (llvm::GlobalVariable &variable : module.globals())
    if (!variable.isDeclaration() && !variable.getName().starts_with(sitePrefix) &&
        variable.getSection() != "llvm.metadata")
      deviceData.push_back(&variable);
  if (llvm::Linker::linkModules(module, std::move(host)))
    throw UserError(module.getSourceFileName(), "cannot join the host's and the device's code");
  Registrar registrar(device);
  if (device.isChecked)
    registrar.startChecks(deviceData);
  for (const SharedVariable &variable : device.sharedVariables)
    registrar.addShared(variable);
  // Clang's own calls pair each thing of the host's with its name in the device pass.
  if (llvm::Function *pairs = module.getFunction("__cuda_register_globals")) {
    for (llvm::Instruction &instruction : llvm::instructions(pairs)) {
      const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (llvm::StringRef name;
          call != nullptr && llvm::getConstantStringInfo(call->getArgOperand(2), name))
        registrar.add(*call->getArgOperand(1), name.str());
    }
  }
  removeCudaRuntime(module);
}

} // namespace musaport::cpu
