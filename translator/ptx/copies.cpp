// Asynchronous copies, which become plain ones, and hints, which become nothing.

#include "ptx/access.h"
#include "ptx/instructions.h"

namespace musaport::ptx {
namespace {

void lowerCopy(Instruction &ins) {
  ins.requireOneOf({"ca", "cg"});
  const std::size_t operands = ins.size() - (ins.has("L2::cache_hint") ? 1 : 0);
  const Access to(ins, 0);
  const Access from(ins, 1);
  Instruction::require(to.isShared && !from.isShared && to.order.empty());
  const Type &word = typeNamed("u32");
  const Expression size = ins.read(2, word);
  Expression present = size;
  // The fourth operand is the source's size, or a predicate that says to ignore the source.
  if (operands > 3 && ins.registers().has(ins[3].text) &&
      ins.registers().widthOf(ins[3].text) == 1) {
    ins.nameVariant("unless");
    present = cxx::conditional(ins.read(3, typeNamed("pred")), literal("0u"), size);
  } else if (operands > 3) {
    present = ins.read(3, word);
  }
  ins.body().evaluate(
      call("copy_async", {to.pointer({"u8"}), from.pointer({"u8"}), size, present}));
  ins.emulated("with a plain copy, so it no longer overlaps other work");
}

/// The call that does the work of cp.reduce.async.bulk.
Expression bulkReduction(Instruction &ins, std::vector<Expression> arguments) {
  const llvm::StringRef operation =
      ins.requireOneOf({"add", "min", "max", "inc", "dec", "and", "or", "xor"});
  const llvm::StringRef type =
      ins.requireOneOf({"f16", "bf16", "f32", "f64", "b32", "u32", "s32", "b64", "u64", "s64"});
  ins.take("noftz");
  const std::string element =
      type.starts_with("b") && type != "bf16" ? "u" + type.substr(1).str() : type.str();
  return cxx::typedCall("reduce_bulk", {{"tile_" + operation.str()}, {"bulk_" + element}},
                        std::move(arguments));
}

void lowerBulkCopy(Instruction &ins) {
  const bool signals =
      ins.requireOneOf({"mbarrier::complete_tx::bytes", "bulk_group"}) != "bulk_group";
  const Access to(ins, 0);
  const Access from(ins, 1);
  Instruction::require(signals ? to.isShared : !to.isShared && from.isShared);
  const Expression size = ins.read(2, typeNamed("u32"));
  const std::vector arguments{to.pointer({"u8"}), from.pointer({"u8"}), size};
  ins.body().evaluate(ins.take("reduce") ? bulkReduction(ins, arguments)
                                         : call("copy_bulk", arguments));
  if (signals) {
    requireOwnBarrierObjects(ins);
    ins.body().evaluate(call("mbarrier_complete_tx", {to.inSameSpace(3).pointer({"u64"}), size}));
  }
  ins.emulated("with a plain copy by this one thread, so it no longer overlaps other work");
}

/// The arrival that follows a thread's earlier copies. Without .noinc it also adds one to the
/// arrivals that the phase waits for, so the two cancel out.
void lowerArrivalOfCopies(Instruction &ins) {
  requireOwnBarrierObjects(ins);
  ins.requireOneOf({"arrive"});
  ins.takeType({"b64"});
  const Expression count = literal(ins.take("noinc") ? "1u" : "0u");
  ins.body().evaluate(call("wait_for_copies"), cxx::Ordering::CompilerBarrier);
  ins.body().evaluate(call("mbarrier_arrive",
                           {Access(ins, 0).pointer({"u64"}), count, literal("0u"), truth(false)}));
  ins.emulated("with atomic operations on shared memory");
}

} // namespace

void lowerAsyncCopy(Instruction &ins) {
  if (!ins.take("async"))
    throw Refusal("it has no portable form");
  ins.effects().keepsAsmOnNvidia = true;
  if (ins.take("mbarrier"))
    return lowerArrivalOfCopies(ins);
  const bool isBulk = ins.take("bulk");
  if (isBulk && ins.has("prefetch"))
    return lowerHint(ins);
  if (isBulk && ins.take("tensor"))
    return lowerTensorCopy(ins);
  const llvm::StringRef wait = ins.takeOneOf({"commit_group", "wait_group", "wait_all"});
  if (wait.empty())
    return isBulk ? lowerBulkCopy(ins) : lowerCopy(ins);
  // Groups are not told apart: each wait is for all of the thread's copies.
  if (wait == "wait_group")
    ins.read(0, typeNamed("u32"));
  if (isBulk)
    ins.take("read");
  ins.body().evaluate(
      call(isBulk || wait == "commit_group" ? "compiler_barrier" : "wait_for_copies"),
      cxx::Ordering::CompilerBarrier);
}

void lowerHint(Instruction &ins) {
  ins.effects().keepsAsmOnNvidia = true;
  ins.ignoreRest();
  // Only other hints read a policy.
  if (ins.opcode() == "createpolicy")
    ins.write(typeNamed("b64"), literal("0ull"));
  ins.remark("only tunes speed, and is left out", Remark::Kind::DroppedHint);
}

void lowerGridDependency(Instruction &ins) {
  // To let the next kernel start early is only a hint, but a wait may go only if none does.
  if (ins.requireOneOf({"wait", "launch_dependents"}) == "wait" &&
      !ins.tree().lastingOverlap.empty())
    throw Refusal("kernels may still overlap through " + cite(ins.tree().lastingOverlap));
  ins.effects().keepsAsmOnNvidia = true;
  ins.remark("is left out, since the port launches no kernel before the last has ended",
             Remark::Kind::DroppedHint);
}

} // namespace musaport::ptx
