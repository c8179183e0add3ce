#include "ptx/instructions.h"

#include "llvm/ADT/StringSwitch.h"

namespace musaport::ptx {
namespace {

const Type &word() {
  return typeNamed("b32");
}

/// The selectors that a mode of prmt gives for c = 3, 2, 1 and 0, from the left.
std::string selectorsOfMode(llvm::StringRef mode) {
  return llvm::StringSwitch<std::string>(mode)
      .Case("f4e", "0x6543543243213210ull")
      .Case("b4e", "0x0123701267015670ull")
      .Case("rc8", "0x3333222211110000ull")
      .Case("ecl", "0x3333322232113210ull")
      .Case("ecr", "0x3210221011100000ull")
      .Default("0x3232101032321010ull");
}

/// A bit count of shf, bmsk or szext, which is at most 32.
Expression limitedCount(Instruction &ins, std::size_t index, bool clamps) {
  const Expression count = ins.read(index, word());
  return clamps ? call("min", {count, literal("32u")}) : count % number(32);
}

} // namespace

Expression logicOfTruths(llvm::StringRef logic, const Expression &a, const Expression &b) {
  return cxx::binary(a, logic == "and" ? "&&" : logic == "or" ? "||" : "!=", b);
}

void lowerLogic(Instruction &ins) {
  const Type &type = ins.takeType({"pred", "b16", "b32", "b64"});
  const auto [a, b] = ins.sources<2>(type);
  if (type.is("pred"))
    return ins.write(type, logicOfTruths(ins.opcode(), a, b));
  ins.write(type, ins.opcode() == "and" ? a & b : ins.opcode() == "or" ? a | b : a ^ b);
}

void lowerNot(Instruction &ins) {
  const Type &type = ins.takeType({"pred", "b16", "b32", "b64"});
  const Expression value = ins.read(1, type);
  if (type.is("pred"))
    return ins.write(type, !value);
  ins.write(type, ins.opcode() == "cnot" ? cxx::conditional(cxx::binary(value, "==", number(0)),
                                                            literal("1u"), literal("0u"))
                                         : ~value);
}

void lowerLop3(Instruction &ins) {
  ins.takeType({"b32"});
  const auto [a, b, c] = ins.sources<3>(word());
  Instruction::require(ins.literal(4) || ins.registers().isImmediate(ins[4].text));
  ins.write(word(), call("lop3", {a, b, c, ins.read(4, word())}));
}

void lowerShift(Instruction &ins) {
  const bool isLeft = ins.opcode() == "shl";
  const Type &type =
      isLeft ? ins.takeType({"b16", "b32", "b64"})
             : ins.takeType({"b16", "b32", "b64", "u16", "u32", "u64", "s16", "s32", "s64"});
  const Expression value = ins.read(1, type);
  ins.write(type, call(ins.opcode(), {value, ins.read(2, word())}));
}

void lowerFunnelShift(Instruction &ins) {
  const bool isLeft = ins.requireOneOf({"l", "r"}) == "l";
  const bool clamps = ins.requireOneOf({"clamp", "wrap"}) == "clamp";
  ins.takeType({"b32"});
  ins.write(word(), call(isLeft ? "funnel_left" : "funnel_right",
                         {ins.read(1, word()), ins.read(2, word()), limitedCount(ins, 3, clamps)}));
}

void lowerPermute(Instruction &ins) {
  ins.takeType({"b32"});
  const llvm::StringRef mode = ins.takeOneOf({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
  const auto [a, b, c] = ins.sources<3>(word());
  if (!mode.empty()) {
    const Expression chosen = literal(selectorsOfMode(mode)) >> (c % number(4) * number(16));
    return ins.write(word(), call("__byte_perm", {a, b, call("u16", {chosen})}));
  }
  ins.write(word(), call("prmt", {a, b, c}));
}

void lowerBitCount(Instruction &ins) {
  const Type &type = ins.takeType({"b32", "b64"});
  ins.write(ins.opcode() == "brev" ? type : word(),
            call("__" + ins.opcode() + (type.width == 64 ? "ll" : ""), {ins.read(1, type)}));
}

void lowerFindBit(Instruction &ins) {
  if (ins.opcode() == "fns") {
    ins.takeType({"b32"});
    return ins.write(word(), call("nth_set_bit", {ins.read(1, word()), ins.read(2, word()),
                                                  ins.read(3, typeNamed("s32"))}));
  }
  const Type &type = ins.takeType({"u32", "u64", "s32", "s64"});
  ins.write(word(),
            call(ins.take("shiftamt") ? "highest_bit_shift" : "highest_bit", {ins.read(1, type)}));
}

void lowerBitField(Instruction &ins) {
  if (ins.opcode() == "bfe") {
    const Type &type = ins.takeType({"u32", "u64", "s32", "s64"});
    return ins.write(
        type, call("extract_bits", {ins.read(1, type), ins.read(2, word()), ins.read(3, word())}));
  }
  if (ins.opcode() == "bfi") {
    const Type &type = ins.takeType({"b32", "b64"});
    return ins.write(type, call("insert_bits", {ins.read(1, type), ins.read(2, type),
                                                ins.read(3, word()), ins.read(4, word())}));
  }
  const bool clamps = ins.requireOneOf({"clamp", "wrap"}) == "clamp";
  if (ins.opcode() == "bmsk") {
    ins.takeType({"b32"});
    return ins.write(
        word(), call("insert_bits", {literal("0xFFFFFFFFu"), literal("0u"),
                                     limitedCount(ins, 1, clamps), limitedCount(ins, 2, clamps)}));
  }
  const Type &type = ins.takeType({"u32", "s32"});
  ins.write(type,
            call("extract_bits", {ins.read(1, type), literal("0u"), limitedCount(ins, 2, clamps)}));
}

} // namespace musaport::ptx
