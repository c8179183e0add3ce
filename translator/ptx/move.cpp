#include "ptx/instructions.h"

namespace musaport::ptx {
namespace {

const Type &partType(const Type &whole, const Argument &vector) {
  const std::size_t count = vector.parts.size();
  Instruction::require(whole.kind == Type::Kind::Typeless && (count == 2 || count == 4));
  return typeNamed("b" + std::to_string(whole.width / count));
}

void lowerPack(Instruction &ins, const Type &type) {
  ins.nameVariant("pack");
  const Type &part = partType(type, ins[1]);
  const std::vector<Argument> &parts = ins[1].parts;
  Expression whole = ins.read(parts[0], part);
  for (std::size_t i = 1; i < parts.size(); ++i)
    whole = whole | bitsAs(type, ins.read(parts[i], part)) << number(i * part.width);
  ins.write(type, whole);
}

void lowerUnpack(Instruction &ins, const Type &type) {
  ins.nameVariant("unpack");
  const Type &part = partType(type, ins[0]);
  const Expression whole = ins.read(1, type);
  unsigned shift = 0;
  for (const Argument &argument : ins[0].parts) {
    ins.write(argument, part, bitsAs(part, shift == 0 ? whole : whole >> number(shift)));
    shift += part.width;
  }
}

void lowerVectorMove(Instruction &ins, const Type &type, std::size_t count) {
  Instruction::require(ins[0].parts.size() == count && ins[1].parts.size() == count);
  for (std::size_t i = 0; i < count; ++i)
    ins.write(ins[0].parts[i], type, ins.read(ins[1].parts[i], type));
}

} // namespace

void lowerMove(Instruction &ins) {
  const Type &type = ins.takeType(
      {"pred", "b16", "b32", "b64", "u16", "u32", "u64", "s16", "s32", "s64", "f32", "f64"});
  if (const llvm::StringRef vector = ins.takeOneOf({"v2", "v4"}); !vector.empty())
    lowerVectorMove(ins, type, vector == "v2" ? 2 : 4);
  else if (ins[0].kind == Argument::Kind::Vector)
    lowerUnpack(ins, type);
  else if (ins[1].kind == Argument::Kind::Vector)
    lowerPack(ins, type);
  else
    ins.write(type, ins.read(1, type));
}

void lowerConvertAddress(Instruction &ins) {
  const bool isFromGeneric = ins.take("to");
  const bool isShared =
      ins.requireOneOf({"global", "shared", "shared::cta", "shared::cluster"}) != "global";
  const Type &type = ins.takeType({"u64"});
  // A global address is a generic one.
  if (!isShared)
    ins.write(type, ins.read(1, type));
  else if (isFromGeneric)
    ins.write(type, call("__cvta_generic_to_shared",
                         {cxx::typedCall("at", {{"u8"}}, {ins.readAddress(ins[1], false)})}));
  else
    ins.write(type, bitsAs(type, call("__cvta_shared_to_generic", {ins.read(1, type)})));
}

void lowerClusterAddress(Instruction &ins) {
  ins.take("shared::cluster");
  const Type &type = ins.takeType({"u32", "u64"});
  const Expression address = ins.read(1, type);
  if (ins.opcode() == "mapa")
    ins.write(type, call("address_in_block", {address, ins.read(2, typeNamed("u32"))}));
  else
    ins.write(typeNamed("u32"), literal("0u"));
  ins.emulated(forClustersOfOne.str());
}

} // namespace musaport::ptx
