#include "ptx/instructions.h"

namespace musaport::ptx {

void lowerToSmallFloats(Instruction &ins, const Type &to, const Type &from) {
  Instruction::require(from.isOneOf({"f32", "f16x2", "bf16x2"}));
  std::vector<Expression> lanes;
  if (from.isPair()) {
    const Expression pair = ins.let(from, "pair", ins.read(1, from));
    lanes = {call("__low2float", {pair}), call("__high2float", {pair})};
  } else {
    lanes = {ins.read(2, from), ins.read(1, from)}; // PTX names the high half first.
  }
  if (to.is("ue8m0x2")) {
    const llvm::StringRef rounding = ins.requireOneOf({"rz", "rp"});
    lanes.push_back(literal(ins.take("satfinite") ? "true" : "false"));
    return ins.write(to, call("to_ue8m0x2_" + rounding, lanes));
  }
  Instruction::require(ins.take("rn") && ins.take("satfinite"));
  if (ins.take("relu"))
    for (Expression &lane : lanes)
      lane = call("relu", {lane});
  ins.write(to, call("to_" + to.name, lanes));
}

void lowerFromSmallFloats(Instruction &ins, const Type &to, const Type &from) {
  ins.requireOneOf({"rn"});
  const Expression source = ins.read(1, from);
  if (from.is("ue8m0x2")) {
    Instruction::require(to.is("bf16x2"));
    return ins.write(to, call("ue8m0x2_to_bfloat162", {source}));
  }
  Instruction::require(to.isHalf() && to.isPair());
  Expression value = call(from.name + "_to_half2", {source});
  if (ins.take("relu"))
    value = call("half_relu", {value});
  ins.write(to, to.isBfloat() ? call("__float22bfloat162_rn", {call("__half22float2", {value})})
                              : value);
}

} // namespace musaport::ptx
