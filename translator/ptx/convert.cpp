#include "ptx/instructions.h"

#include "llvm/ADT/StringSwitch.h"

namespace musaport::ptx {
namespace {

bool isScalarFloat(const Type &type) {
  return type.isOneOf({"f16", "bf16", "f32", "f64"});
}

/// As the names of the Math API's conversions spell a type.
std::string apiName(const Type &type) {
  if (type.isInteger())
    return std::string(type.isSigned() ? "" : "u") + (type.width == 64 ? "ll" : "int");
  return llvm::StringSwitch<std::string>(type.name)
      .StartsWith("f16", "half")
      .StartsWith("bf16", "bfloat16")
      .Case("f64", "double")
      .Default("float");
}

Expression conversion(const Type &from, const Type &to, const std::string &rounding,
                      const Expression &value) {
  return call("__" + apiName(from) + "2" + apiName(to) + "_" + rounding, {value});
}

/// "rn", "rz", "rd" or "ru" for .rni and its kin, or "".
std::string takeIntegerRounding(Instruction &ins) {
  return llvm::StringSwitch<std::string>(ins.takeOneOf({"rni", "rzi", "rmi", "rpi"}))
      .Case("rni", "rn")
      .Case("rzi", "rz")
      .Case("rmi", "rd")
      .Case("rpi", "ru")
      .Default("");
}

Expression saturated(const Expression &value, const Type &from, const Type &to) {
  const bool isHuge = from.width == 64 && !from.isSigned();
  return cxx::typedCall(isHuge ? "clamp_unsigned_to" : "clamp_to", {to.cxxType()}, {value});
}

Expression floatToInteger(Instruction &ins, const Type &to, const Type &from) {
  const std::string rounding = takeIntegerRounding(ins);
  // From fp64, NaN gives a narrow unsigned result that no clamp reproduces.
  Instruction::require(!rounding.empty() && (!from.is("f64") || to.width >= 32 || to.isSigned()));
  ins.take("sat"); // These always saturate.
  const Type &wide = from.is("f64") ? from : typeNamed("f32");
  const bool ftz = from.is("f32") && ins.take("ftz");
  const Type &whole = to.width < 32 ? typeNamed("s32") : to;
  const Expression value =
      conversion(wide, whole, rounding, flushed(asFloat(ins.read(1, from), from), ftz));
  return to.width < 32 ? saturated(value, whole, to) : value;
}

Expression integerToFloat(Instruction &ins, const Type &to, const Type &from) {
  const std::string rounding = ins.takeRounding();
  Instruction::require(!rounding.empty());
  if (to.is("f32"))
    ins.take("ftz"); // No integer is subnormal.
  const bool isExact = to.is("f64") && from.width < 64;
  return conversion(from, to, isExact ? "rn" : rounding, ins.read(1, from));
}

/// From a float, with the modifiers that clamp. They commute with rounding, so they come first.
Expression narrowed(const Expression &source, const Type &to, bool relu, bool keepsFinite) {
  const Expression value = relu ? call("relu", {source}) : source;
  const char *largest = to.is("tf32")   ? "3.40116213e38f"
                        : to.isBfloat() ? "3.38953139e38f"
                                        : "65504.0f";
  return keepsFinite ? call("clamp_finite", {value, literal(largest)}) : value;
}

Expression floatsToPair(Instruction &ins, const Type &to, const Type &from) {
  Instruction::require(from.is("f32"));
  const std::string rounding = ins.requireOneOf({"rn", "rz"}).str();
  const bool relu = ins.take("relu");
  const bool keepsFinite = ins.take("satfinite");
  // PTX names the high half first.
  const Expression low = narrowed(ins.read(2, from), to, relu, keepsFinite);
  const Expression high = narrowed(ins.read(1, from), to, relu, keepsFinite);
  if (rounding == "rn")
    return call("__floats2" + apiName(to) + "2_rn", {low, high});
  return call("__halves2" + apiName(to) + "2",
              {conversion(from, to, rounding, low), conversion(from, to, rounding, high)});
}

Expression floatToTf32(Instruction &ins, const Type &to, const Type &from) {
  Instruction::require(from.is("f32"));
  const llvm::StringRef rounding = ins.requireOneOf({"rna", "rn", "rz"});
  const bool keepsFinite = ins.take("satfinite");
  if (rounding == "rna")
    return call(keepsFinite ? "tf32_rna_finite" : "tf32_rna", {ins.read(1, from)});
  return call("tf32_" + rounding, {narrowed(ins.read(1, from), to, ins.take("relu"), keepsFinite)});
}

Expression doubleToFloat(Instruction &ins, const std::string &rounding, const Expression &source,
                         bool ftz) {
  const Type &from = typeNamed("f64");
  const auto convert = [&](const Expression &value) {
    return conversion(from, typeNamed("f32"), rounding, value);
  };
  if (!ftz)
    return convert(source);
  const Expression value = ins.let(from, "a", source);
  return call("ftz_result", {convert(value), convert(value + value)});
}

Expression floatToFloat(Instruction &ins, const Type &to, const Type &from) {
  const bool ftz = (from.is("f32") || to.is("f32")) && ins.take("ftz");
  // NVIDIA ignores .ftz on the way to fp16, though not to bf16.
  Expression value =
      flushed(asFloat(ins.read(1, from), from), ftz && from.is("f32") && !to.is("f16"));
  std::string rounding = &to == &from ? takeIntegerRounding(ins) : "";
  if (!rounding.empty()) {
    const auto function = llvm::StringSwitch<std::string>(rounding)
                              .Case("rn", "rint")
                              .Case("rz", "trunc")
                              .Case("rd", "floor")
                              .Default("ceil");
    value = call(function + (from.is("f64") ? "" : "f"), {value});
  }
  if (to.is("f64"))
    return from.is("f64") ? value : cxx::cast(to.cxxType(), value);
  if (to.is("f32") && !from.is("f64")) {
    value = flushed(value, ftz && from.isBfloat());
    return ins.take("sat") ? call("__saturatef", {value}) : value;
  }
  rounding = &to == &from ? "rn" : ins.takeRounding();
  if (rounding.empty() && from.isHalf())
    rounding = "rn";
  Instruction::require(!rounding.empty());
  if (to.is("f32"))
    return doubleToFloat(ins, rounding, value, ftz);
  if (from.is("f64")) {
    if (rounding == "rn")
      return call("__double2" + apiName(to), {value});
    // Rounding twice in one direction equals rounding once.
    value = doubleToFloat(ins, rounding, value, false);
  }
  if (ins.take("sat"))
    value = call("__saturatef", {value});
  const bool relu = ins.take("relu");
  return conversion(typeNamed("f32"), to, rounding,
                    narrowed(value, to, relu, ins.take("satfinite")));
}

/// cvt.pack: two saturated integers in the low bits, below what is left of operand 3.
void lowerPack(Instruction &ins) {
  ins.requireOneOf({"sat"});
  const Type &narrow = ins.takeType({"u8", "s8", "u16", "s16"});
  const Type &from = ins.takeType({"s32"});
  const Type &word = typeNamed("b32");
  const auto lane = [&](std::size_t index) {
    return reinterpreted(saturated(ins.read(index, from), from, narrow), &narrow,
                         integerType(false, narrow.width));
  };
  const Expression high = lane(1);
  const Expression low = lane(2);
  if (narrow.width == 16)
    return ins.write(word, bitsAs(word, high) << number(16) | low);
  ins.takeType({"b32"});
  ins.write(word, ins.read(3, word) << number(16) | high << number(8) | low);
}

} // namespace

void lowerConvert(Instruction &ins) {
  if (ins.take("pack"))
    return lowerPack(ins);
  if (ins.take("rs"))
    throw Refusal("stochastic rounding has no portable form");
  const Type &to = ins.takeType();
  const Type &from = ins.takeType();
  ins.allowWiderRegisters();
  const auto isSmall = [](const Type &type) {
    return type.isPair() && !type.isHalf() && !type.is("f32x2");
  };
  if (isSmall(to))
    return lowerToSmallFloats(ins, to, from);
  if (isSmall(from))
    return lowerFromSmallFloats(ins, to, from);
  if (to.isHalf() && to.isPair())
    return ins.write(to, floatsToPair(ins, to, from));
  if (to.is("tf32"))
    return ins.write(to, floatToTf32(ins, to, from));
  Instruction::require((to.isInteger() || isScalarFloat(to)) &&
                       (from.isInteger() || isScalarFloat(from)));
  if (!to.isInteger())
    return ins.write(to, from.isInteger() ? integerToFloat(ins, to, from)
                                          : floatToFloat(ins, to, from));
  if (!from.isInteger())
    return ins.write(to, floatToInteger(ins, to, from));
  const Expression value = ins.read(1, from);
  ins.write(to, ins.take("sat") ? saturated(value, from, to) : reinterpreted(value, &from, to));
}

} // namespace musaport::ptx
