#include "base/user_error.h"
#include "device_module.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/Regex.h"
#include "llvm/TargetParser/Host.h"

namespace musaport::cpu {
namespace {

[[noreturn]] void refuse(const llvm::Instruction &where, const std::string &cause) {
  const llvm::DILocation *location = where.getDebugLoc();
  throw UserError(location != nullptr
                      ? location->getFilename().str() + ":" + std::to_string(location->getLine())
                      : where.getModule()->getSourceFileName(),
                  cause + ", in '" + llvm::demangle(where.getFunction()->getName()) + "'");
}

/// An empty asm only hides values from the optimiser, but its constraints are NVIDIA's. Each output
/// becomes the input that it is tied to.
void removeEmptyAsm(llvm::CallBase &call, const llvm::InlineAsm &assembly) {
  const llvm::InlineAsm::ConstraintInfoVector constraints = assembly.ParseConstraints();
  std::vector<unsigned> argumentOf;
  for (unsigned next = 0; const llvm::InlineAsm::ConstraintInfo &constraint : constraints)
    argumentOf.push_back(constraint.hasArg() ? next++ : 0);
  llvm::IRBuilder<> builder(&call);
  llvm::Value *result =
      call.getType()->isVoidTy() ? nullptr : llvm::Constant::getNullValue(call.getType());
  for (unsigned output = 0; const llvm::InlineAsm::ConstraintInfo &constraint : constraints) {
    if (constraint.Type != llvm::InlineAsm::isOutput || constraint.isIndirect)
      continue;
    if (constraint.hasMatchingInput()) {
      llvm::Value *input =
          call.getArgOperand(argumentOf[static_cast<size_t>(constraint.MatchingInput)]);
      result =
          call.getType()->isStructTy() ? builder.CreateInsertValue(result, input, output) : input;
    }
    ++output;
  }
  if (assembly.getConstraintString().contains("~{memory}"))
    builder.CreateFence(llvm::AtomicOrdering::SequentiallyConsistent,
                        llvm::SyncScope::SingleThread);
  if (result != nullptr)
    call.replaceAllUsesWith(result);
  call.eraseFromParent();
}

} // namespace

bool isProvided(const llvm::GlobalValue &declared) {
  static const llvm::TargetLibraryInfoImpl hostLibrary{llvm::Triple(llvm::sys::getProcessTriple())};
  // What Clang's built-ins call, beyond the functions that LLVM knows.
  static const llvm::Regex others(
      "^(llvm\\.|musaport[.A-Z]|__cxa_)|^(lgamma|l?lrint|l?lround|nan|remquo|scalbln)f?$");
  llvm::LibFunc known{};
  const auto *function = llvm::dyn_cast<llvm::Function>(&declared);
  return others.match(declared.getName()) ||
         (function != nullptr && hostLibrary.getLibFunc(*function, known));
}

void refuseForeignCode(DeviceModule &device, bool isRelocatable) {
  for (llvm::Function &function : *device.module) {
    for (llvm::Instruction &instruction :
         llvm::make_early_inc_range(llvm::instructions(function))) {
      auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (call == nullptr)
        continue;
      const llvm::StringRef callee = call->getCalledOperand()->getName();
      if (callee.starts_with("llvm.nvvm."))
        refuse(*call, "MUSA has no NVIDIA built-in such as " + callee.str());
      if (llvm::is_contained({"cudaLaunchDevice", "cudaGetParameterBuffer", "musaLaunchDevice",
                              "musaGetParameterBuffer"},
                             callee))
        refuse(*call, "the CPU toolkit lacks launches from device code");
      if (callee.starts_with("llvm.va_start"))
        refuse(*call, "the CPU toolkit lacks variadic device functions");
      if (const auto *assembly = llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand())) {
        if (!assembly->getAsmString().trim().empty())
          refuse(*call, "inline assembly is not portable: MUSA takes no PTX");
        removeEmptyAsm(*call, *assembly);
      }
    }
  }
  for (llvm::GlobalObject &object : device.module->global_objects()) {
    if (!object.isDeclaration() || isRelocatable || isProvided(object) || isDynamicShared(object))
      continue;
    throw UserError(device.module->getSourceFileName(),
                    "device code uses '" + llvm::demangle(object.getName()) +
                        "', which this file does not define; "
                        "to take it from another file, compile both with -fgpu-rdc");
  }
}

} // namespace musaport::cpu
