#include "ptx/recognise.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::ptx {
namespace {

bool isAmdOpcode(llvm::StringRef name) {
  return name.contains('_') &&
         llvm::is_contained({"v", "s", "ds", "buffer", "global", "flat"}, name.split('_').first);
}

/// PTX opcodes carry a type or a state space, which no host assembler spells this way.
bool isPtxOpcode(llvm::StringRef name) {
  const auto isPtxModifier = [](llvm::StringRef part) {
    const bool isType =
        part.size() >= 2 && llvm::StringRef("usfb").contains(part[0]) && llvm::isDigit(part[1]);
    return isType || llvm::is_contained({"global",
                                         "shared",
                                         "sync",
                                         "async",
                                         "aligned",
                                         "gl",
                                         "sys",
                                         "cta",
                                         "gpu",
                                         "pred",
                                         "arrive",
                                         "bf16",
                                         "bf16x2",
                                         "proxy",
                                         "launch_dependents",
                                         "mbarrier_init",
                                         "tensormap",
                                         "cluster",
                                         "L1",
                                         "L2",
                                         "local",
                                         "const"},
                                        part.split(':').first);
  };
  return name.starts_with("griddepcontrol") ||
         llvm::any_of(llvm::split(name.split('.').second, '.'), isPtxModifier);
}

bool hasForeignConstraint(const AsmOperand &operand) {
  return operand.constraint.find_first_not_of("=+&0123456789hrlqfdnC") != std::string::npos;
}

} // namespace

bool readsAsPtx(llvm::StringRef text) {
  return text.contains(';') && llvm::any_of(parseProgram(text), [](const Statement &statement) {
           return statement.isInstruction() && isPtxOpcode(statement.name);
         });
}

bool isPtx(const AsmStatement &statement, llvm::ArrayRef<Statement> program, bool isInDeviceBody,
           bool isInCudaFile) {
  // An empty statement only binds the compiler. Any takes "r", but the other letters are NVIDIA's.
  if (program.empty() && statement.isLiteral)
    return (isInDeviceBody || isInCudaFile) &&
           llvm::any_of(statement.operands, [&](const AsmOperand &operand) {
             return operand.constraint.find_first_of(isInDeviceBody ? "hlfd" : "hlf") !=
                    std::string::npos;
           });
  const auto *first = llvm::find_if(program, std::mem_fn(&Statement::isInstruction));
  const llvm::StringRef name = first != program.end() ? llvm::StringRef(first->name) : "";
  if (isAmdOpcode(name) ||
      (!isInDeviceBody && llvm::any_of(statement.operands, hasForeignConstraint)))
    return false;
  const bool isUnclear = !statement.isLiteral || name.contains('.') || name == "trap" ||
                         name == "exit" || name == "brkpt";
  return isInDeviceBody || isPtxOpcode(name) || (isInCudaFile && isUnclear) ||
         llvm::any_of(program, std::mem_fn(&Statement::isRegisterDeclaration)) ||
         (statement.isLiteral && llvm::all_of(program, std::mem_fn(&Statement::isBrace)));
}

} // namespace musaport::ptx
