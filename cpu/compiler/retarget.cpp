#include "device_module.h"
#include "passes/passes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/TargetParser/Host.h"

namespace musaport::cpu {
namespace {

/// A card gives some value where x86 raises a signal, and kernels often discard that value.
void keepFromTrapping(llvm::Instruction &division) {
  llvm::Value *divisor = division.getOperand(1);
  if (llvm::isa<llvm::Constant>(divisor))
    return;
  llvm::IRBuilder<> builder(&division);
  llvm::Type *type = division.getType();
  llvm::Value *traps = builder.CreateIsNull(divisor);
  if (division.getOpcode() == llvm::Instruction::SDiv ||
      division.getOpcode() == llvm::Instruction::SRem) {
    llvm::Value *least =
        llvm::ConstantInt::get(type, llvm::APInt::getSignedMinValue(type->getScalarSizeInBits()));
    traps = builder.CreateOr(
        traps,
        builder.CreateAnd(builder.CreateICmpEQ(division.getOperand(0), least),
                          builder.CreateICmpEQ(divisor, llvm::Constant::getAllOnesValue(type))));
  }
  division.setOperand(1, builder.CreateSelect(traps, llvm::ConstantInt::get(type, 1), divisor));
}

/// x86 takes the count modulo the width, but not in a vector. NVIDIA's cards shift every bit out.
void shiftAsACardDoes(llvm::Instruction &shift) {
  llvm::Value *count = shift.getOperand(1);
  llvm::IRBuilder<> builder(&shift);
  llvm::Type *type = shift.getType();
  llvm::Value *last = llvm::ConstantInt::get(type, type->getScalarSizeInBits() - 1);
  llvm::Value *fits = builder.CreateICmpULE(count, last);
  if (const auto *known = llvm::dyn_cast<llvm::Constant>(fits);
      known != nullptr && known->isAllOnesValue())
    return;
  if (shift.getOpcode() == llvm::Instruction::AShr) {
    shift.setOperand(1, builder.CreateSelect(fits, count, last));
    return;
  }
  llvm::Value *result =
      builder.CreateSelect(fits, builder.Insert(shift.clone()), llvm::Constant::getNullValue(type));
  shift.replaceAllUsesWith(result);
  shift.eraseFromParent();
}

/// Clang's cast saturates at the integer's own width, and makes 0 of a NaN. NVIDIA's goes through
/// 32 bits to a narrower integer, and gives the top bit alone for a NaN where either side has 64.
void castAsACardDoes(llvm::IntrinsicInst &cast) {
  llvm::Type *type = cast.getType();
  llvm::Value *value = cast.getArgOperand(0);
  const unsigned width = std::max(type->getScalarSizeInBits(), 32U);
  if (width > 64)
    return;
  llvm::IRBuilder<> builder(&cast);
  llvm::Type *wide = type->getWithNewBitWidth(width);
  llvm::Value *result = builder.CreateIntrinsic(wide, cast.getIntrinsicID(), {value});
  if (width == 64 || value->getType()->getScalarSizeInBits() == 64)
    result =
        builder.CreateSelect(builder.CreateFCmpUNO(value, value),
                             llvm::ConstantInt::get(wide, llvm::APInt::getSignMask(width)), result);
  cast.replaceAllUsesWith(builder.CreateTrunc(result, type));
  cast.eraseFromParent();
}

/// Kernels fill local arrays through an `int4 *`. A card keeps those in registers, which need no
/// alignment; here they may stay on the stack, where x86's vector moves do.
void alignForVectors(llvm::AllocaInst &local) {
  constexpr unsigned widestVector = 16;
  if (local.getAllocatedType()->isAggregateType())
    local.setAlignment(std::max(local.getAlign(), llvm::Align(widestVector)));
}

/// Kernels get all the instructions of this host, unless -march names a processor.
llvm::AttrBuilder processorOf(const CommandLine &command, llvm::LLVMContext &context) {
  llvm::AttrBuilder attributes(context);
  if (!command.processor.empty() && command.processor != "native") {
    attributes.addAttribute("target-cpu", command.processor);
    return attributes;
  }
  std::vector<std::string> features;
  for (const auto &[name, isPresent] : llvm::sys::getHostCPUFeatures())
    features.push_back((isPresent ? "+" : "-") + name.str());
  llvm::sort(features);
  attributes.addAttribute("target-cpu", llvm::sys::getHostCPUName());
  attributes.addAttribute("target-features", llvm::join(features, ","));
  return attributes;
}

void retargetFunction(llvm::Function &function, const llvm::AttrBuilder &processor,
                      const CommandLine &command) {
  function.setCallingConv(llvm::CallingConv::C);
  if (function.isIntrinsic())
    return;
  for (const llvm::Attribute &attribute : function.getAttributes().getFnAttrs())
    if (attribute.isStringAttribute())
      function.removeFnAttr(attribute.getKindAsString());
  if (function.isDeclaration())
    return;
  for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (isFloatCast(instruction))
      castAsACardDoes(llvm::cast<llvm::IntrinsicInst>(instruction));
    else if (instruction.isShift())
      shiftAsACardDoes(instruction);
    else if (auto *local = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
      alignForVectors(*local);
    else if (instruction.isIntDivRem())
      keepFromTrapping(instruction);
  }
  // __restrict__ would promise that no other thread touches the memory during that call.
  for (llvm::Argument &argument : function.args())
    if (!argument.hasStructRetAttr())
      argument.removeAttr(llvm::Attribute::NoAlias);
  function.addFnAttrs(processor);
  function.setUWTableKind(llvm::UWTableKind::Default);
  // A large frame must meet its stack's guard page, and not step over it.
  function.addFnAttr("probe-stack", "inline-asm");
  if (command.sanitizesAddresses) {
    function.addFnAttr(llvm::Attribute::SanitizeAddress);
    function.addFnAttr("frame-pointer", "all");
  }
}

/// Now that waits are ordinary calls or gone, they need not hold back the optimiser.
void releaseFromWaits(llvm::Function &function) {
  if (function.isIntrinsic())
    return;
  function.removeFnAttr(llvm::Attribute::Convergent);
  // Saves a jump in each call of the runtime.
  if (function.isDeclaration())
    function.addFnAttr(llvm::Attribute::NonLazyBind);
  for (llvm::Instruction &instruction : llvm::instructions(function))
    if (auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction))
      call->removeFnAttr(llvm::Attribute::Convergent);
}

llvm::GlobalVariable *moveToHostMemory(llvm::GlobalVariable &variable) {
  auto *moved = new llvm::GlobalVariable(
      *variable.getParent(), variable.getValueType(), variable.isConstant(), variable.getLinkage(),
      variable.hasInitializer() ? variable.getInitializer() : nullptr, "", &variable);
  moved->takeName(&variable);
  moved->setAlignment(variable.getAlign());
  variable.replaceAllUsesWith(llvm::ConstantExpr::getAddrSpaceCast(moved, variable.getType()));
  variable.eraseFromParent();
  return moved;
}

/// With -fgpu-rdc, the host's linker joins the device code of the files. Debuggers show the suffix
/// as that of a clone.
void separateFromHostTwin(llvm::GlobalValue &value, bool isShared) {
  auto *object = llvm::dyn_cast<llvm::GlobalObject>(&value);
  if (object != nullptr)
    object->setComdat(nullptr);
  if (value.isDeclaration() && isProvided(value)) {
    value.setDSOLocal(false);
    return;
  }
  value.setName(value.getName() + ".device");
  if (value.hasLocalLinkage())
    return;
  if (!isShared) {
    value.setLinkage(llvm::GlobalValue::InternalLinkage);
    return;
  }
  value.setVisibility(llvm::GlobalValue::HiddenVisibility);
  if (object != nullptr && value.isWeakForLinker())
    object->setComdat(value.getParent()->getOrInsertComdat(value.getName()));
}

} // namespace

void retargetFunctions(llvm::Module &module, const llvm::Module &host, const CommandLine &command) {
  module.setTargetTriple(host.getTargetTriple());
  module.setDataLayout(host.getDataLayout());
  // threadIdx and its kin never change for a thread, which Clang cannot know.
  for (llvm::GlobalVariable &variable : module.globals())
    if (variable.getName().starts_with("musaport."))
      variable.setConstant(true);
  const llvm::AttrBuilder processor = processorOf(command, module.getContext());
  for (llvm::Function &function : module)
    retargetFunction(function, processor, command);
}

void separateFromHost(DeviceModule &device, const CommandLine &command) {
  llvm::Module &module = *device.module;
  for (llvm::NamedMDNode &list : llvm::make_early_inc_range(module.named_metadata()))
    if (list.getName() != "llvm.dbg.cu")
      list.eraseFromParent();

  for (llvm::Function &function : module)
    releaseFromWaits(function);
  for (llvm::GlobalVariable &variable : llvm::make_early_inc_range(module.globals())) {
    if (variable.getAddressSpace() == 0)
      continue;
    llvm::GlobalVariable *moved = moveToHostMemory(variable);
    device.variables[moved->getName().str()] = moved;
  }
  for (auto &[name, kernel] : device.kernels)
    kernel.function->setLinkage(llvm::GlobalValue::InternalLinkage);
  for (llvm::GlobalValue &value : module.global_values())
    separateFromHostTwin(value, command.isRelocatable);
}

} // namespace musaport::cpu
