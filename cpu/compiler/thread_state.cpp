#include "base/user_error.h"
#include "device_module.h"

#include <musaport_cpu/abi.h>

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/ReplaceConstant.h"

#include <set>

namespace musaport::cpu {
namespace {

using MakeAddress = llvm::function_ref<llvm::Value *(llvm::IRBuilder<> &)>;

/// Replaces a variable with an address that each function computes when it starts.
void replaceVariable(llvm::GlobalVariable &variable, MakeAddress makeAddress) {
  variable.removeDeadConstantUsers();
  llvm::convertUsersOfConstantsToInstructions({&variable});
  std::map<llvm::Function *, llvm::Value *> addresses;
  while (!variable.use_empty()) {
    llvm::Use &use = *variable.use_begin();
    auto *user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
    if (user == nullptr)
      throw UserError(variable.getParent()->getSourceFileName(),
                      "the address of '" + llvm::demangle(variable.getName()) +
                          "' cannot initialize a variable");
    llvm::IRBuilder<> builder(user->getContext());
    builder.SetInsertPointPastAllocas(user->getFunction());
    llvm::Value *&address = addresses[user->getFunction()];
    if (address == nullptr)
      address = makeAddress(builder);
    // Clang casts each variable to a generic pointer, and a sanitizer checks only those.
    if (llvm::isa<llvm::AddrSpaceCastInst>(user) && user->getType() == address->getType()) {
      user->replaceAllUsesWith(address);
      user->eraseFromParent();
    } else {
      builder.SetInsertPoint(llvm::cast<llvm::Instruction>(address)->getNextNode());
      use.set(builder.CreatePointerBitCastOrAddrSpaceCast(address, variable.getType()));
    }
  }
  variable.eraseFromParent();
}

llvm::Value *inSharedArena(llvm::IRBuilder<> &builder, llvm::Value *offset) {
  llvm::Value *arena = loadInvariant(builder, builder.getPtrTy(),
                                     runningMember(builder, offsetof(Running, sharedArena)));
  return builder.CreatePtrAdd(arena, builder.CreateZExt(offset, builder.getInt64Ty()));
}

/// The functions that use a value, and those that call them.
std::set<const llvm::Value *> usersOf(const llvm::Value &value) {
  std::set<const llvm::Value *> reached;
  for (std::vector<const llvm::Value *> pending{&value}; !pending.empty();) {
    const llvm::Value *used = pending.back();
    pending.pop_back();
    for (const llvm::User *user : used->users()) {
      const auto *instruction = llvm::dyn_cast<llvm::Instruction>(user);
      if (const llvm::Value *owner = instruction != nullptr ? instruction->getFunction() : user;
          reached.insert(owner).second)
        pending.push_back(owner);
    }
  }
  return reached;
}

void countForKernels(DeviceModule &device, const llvm::GlobalVariable &variable,
                     std::uint64_t size) {
  const std::set<const llvm::Value *> users = usersOf(variable);
  for (auto &[name, kernel] : device.kernels) {
    if (!users.contains(kernel.function))
      continue;
    const std::uint64_t total = kernel.staticSharedBytes + size;
    if (total > device.target.sharedBytes)
      throw UserError(device.module->getSourceFileName(),
                      "kernel '" + llvm::demangle(name) + "' needs at least " +
                          std::to_string(total) + " bytes of shared memory, and " +
                          device.target.name + " has " + std::to_string(device.target.sharedBytes));
    kernel.staticSharedBytes = static_cast<unsigned>(total);
    kernel.sharedNames.insert(variable.getName().str());
  }
}

void lowerStaticShared(DeviceModule &device, llvm::GlobalVariable &variable) {
  llvm::Module &module = *device.module;
  const std::uint64_t size = module.getDataLayout().getTypeAllocSize(variable.getValueType());
  // With the variable's own linkage, so that files which share the variable share its place.
  llvm::Type *word = llvm::Type::getInt32Ty(module.getContext());
  auto *offset =
      new llvm::GlobalVariable(module, word, /*isConstant=*/false, variable.getLinkage(),
                               variable.isDeclaration() ? nullptr : llvm::ConstantInt::get(word, 0),
                               variable.getName() + ".offset");
  if (!variable.isDeclaration())
    device.sharedVariables.push_back(
        {offset, static_cast<unsigned>(size),
         static_cast<unsigned>(variable.getAlign().valueOrOne().value()),
         variable.getName().str()});
  replaceVariable(variable, [&](llvm::IRBuilder<> &builder) {
    return inSharedArena(builder, loadInvariant(builder, word, offset));
  });
}

/// Lays each kernel's variables out downwards from the end of a card's addresses, apart from each
/// other and from dynamic memory. So the low bits of an address tell which variable it is in.
void chooseLowBits(DeviceModule &device) {
  std::map<std::string, unsigned> lowestByKernel;
  for (SharedVariable &variable : device.sharedVariables) {
    std::vector<unsigned *> floors;
    unsigned end = sharedAddressesOfCard;
    for (const auto &[name, kernel] : device.kernels)
      if (kernel.sharedNames.contains(variable.name))
        end = std::min(end,
                       *floors.emplace_back(
                           &lowestByKernel.try_emplace(name, sharedAddressesOfCard).first->second));
    // Programs count on more alignment than they declare, and swizzles need this much.
    const unsigned alignment = std::max(variable.alignment, variable.size >= 1024 ? 1024U : 128U);
    variable.lowBits = (end - std::min(end, variable.size)) / alignment * alignment;
    for (unsigned *floor : floors)
      *floor = variable.lowBits;
  }
}

} // namespace

bool isDynamicShared(const llvm::GlobalValue &value) {
  return value.getAddressSpace() == sharedAddressSpace && value.isDeclaration() &&
         value.getParent()->getDataLayout().getTypeAllocSize(value.getValueType()).isZero();
}

void measureSharedMemory(DeviceModule &device) {
  for (const llvm::GlobalVariable &variable : device.module->globals())
    if (variable.getAddressSpace() == sharedAddressSpace)
      countForKernels(device, variable,
                      device.module->getDataLayout().getTypeAllocSize(variable.getValueType()));
}

void lowerThreadState(DeviceModule &device) {
  for (const auto &[name, offset] : {std::pair{"musaport.threadIdx", offsetof(Running, thread)},
                                     {"musaport.blockIdx", offsetof(Running, blockIndex)},
                                     {"musaport.blockDim", offsetof(Running, blockSize)},
                                     {"musaport.gridDim", offsetof(Running, gridSize)}})
    if (llvm::GlobalVariable *variable = device.module->getNamedGlobal(name))
      replaceVariable(*variable,
                      [&](llvm::IRBuilder<> &builder) { return runningMember(builder, offset); });

  for (llvm::GlobalVariable &variable : llvm::make_early_inc_range(device.module->globals())) {
    if (isDynamicShared(variable))
      replaceVariable(variable, [](llvm::IRBuilder<> &builder) {
        return inSharedArena(builder, builder.getInt32(dynamicSharedOffset));
      });
    else if (variable.getAddressSpace() == sharedAddressSpace)
      lowerStaticShared(device, variable);
  }
  if (device.module->getFunction("musaportWholeSharedAddress") != nullptr)
    chooseLowBits(device);
}

} // namespace musaport::cpu
