// Asynchronous copies, which become plain ones, and hints, which become nothing.

#include "ptx/access.h"
#include "ptx/instructions.h"

namespace musaport::ptx {
namespace {

void lowerCopy(Instruction &ins) {
  const std::size_t operands = ins.size() - (ins.has("L2::cache_hint") ? 1 : 0);
  const Access to(ins, 0);
  const Access from(ins, 1);
  Instruction::require(to.isShared && !from.isShared && to.order.empty());
  const Type &word = typeNamed("u32");
  const Expression size = ins.read(2, word);
  Expression present = size;
  // The fourth operand is the source's size, or a predicate that says to ignore the source.
  if (operands > 3 && ins.registers().has(ins[3].text) && ins.registers().widthOf(ins[3].text) == 1)
    present = cxx::conditional(ins.read(3, typeNamed("pred")), literal("0u"), size);
  else if (operands > 3)
    present = ins.read(3, word);
  ins.effects().hasWeakAccess = true;
  ins.registers().evaluate(
      call("copy_now", {to.pointer({"u8"}), from.pointer({"u8"}), size, present}));
  ins.remark("is emulated with a plain copy, so it no longer overlaps other work",
             Remark::Kind::Emulation);
}

} // namespace

void lowerAsyncCopy(Instruction &ins) {
  if (!ins.take("async") || ins.has("bulk") || ins.has("mbarrier"))
    throw Refusal("it has no portable form");
  ins.effects().keepsAsmOnNvidia = true;
  if (!ins.takeOneOf({"ca", "cg"}).empty())
    return lowerCopy(ins);
  // Every copy is over already, so there is nothing to wait for.
  if (ins.requireOneOf({"commit_group", "wait_group", "wait_all"}) == "wait_group")
    ins.read(0, typeNamed("u32"));
  ins.registers().evaluate(call("compiler_barrier"), cxx::Ordering::CompilerBarrier);
}

void lowerHint(Instruction &ins) {
  ins.effects().keepsAsmOnNvidia = true;
  ins.takeAll("");
  for (std::size_t i = 0; i < ins.size(); ++i)
    ins[i];
  // Only other hints read a policy.
  if (ins.opcode() == "createpolicy")
    ins.write(typeNamed("b64"), literal("0ull"));
  ins.remark("only tunes speed, and is left out", Remark::Kind::DroppedHint);
}

} // namespace musaport::ptx
