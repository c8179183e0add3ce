#include "ptx/instructions.h"

namespace musaport::ptx {
namespace {

const Type &takeIntegerType(Instruction &ins) {
  return ins.takeType({"s16", "s32", "s64", "u16", "u32", "u64"});
}

const Type &unsignedTwin(const Type &type) {
  return integerType(false, std::max(type.width, 32U));
}

Expression widened(const Expression &value, const Type &type, unsigned width) {
  return bitsAs(integerType(type.isSigned(), width), value);
}

Expression clampedToInt(const Expression &value) {
  return cxx::typedCall("clamp_to", {{"s32"}}, {value});
}

/// `a + b` or `a - b` in wrapping arithmetic, with the carry flag as the instruction asks. NVIDIA
/// subtracts by adding the complement and a carry, so after that the flag means "no borrow".
Expression withCarry(Instruction &ins, const Expression &a, const Expression &b, bool subtracts,
                     const Type &type) {
  const bool reads = ins.opcode().ends_with("c");
  const bool writes = ins.take("cc");
  if (!reads && !writes)
    return subtracts ? a - b : a + b;
  Instruction::require(type.width >= 32);
  const Expression in = reads ? ins.carry() : truth(subtracts);
  const Expression added = subtracts ? ~b : b;
  if (!writes)
    return a + added + in;
  return cxx::typedCall("add_carrying", {unsignedTwin(type).cxxType()},
                        {a, added, in, cxx::unary("&", ins.carry())});
}

Expression highProduct(Instruction &ins, const Type &type) {
  const auto [a, b] = ins.sources<2>(type);
  if (type.width == 16)
    return call("u32", {widened(a, type, 32) * b >> number(16)});
  const std::string function =
      std::string(type.isSigned() ? "__" : "__u") + (type.width == 64 ? "mul64hi" : "mulhi");
  return reinterpreted(call(function, {a, b}), &type, unsignedTwin(type));
}

void lowerSixteenBitPairs(Instruction &ins, bool isSigned) {
  const Type &word = typeNamed("b32");
  std::string function = "__v" + ins.opcode().str() +
                         (ins.opcode() == "add" ? "2"
                          : isSigned            ? "s2"
                                                : "u2");
  if (isSigned && ins.opcode() != "add" && ins.take("relu"))
    function = "__vi" + ins.opcode().str() + "_s16x2_relu";
  ins.write(word, call(function, ins.sources(word, 2)));
}

} // namespace

void lowerIntegerAdd(Instruction &ins) {
  if (ins.opcode() == "add" && !ins.takeOneOf({"s16x2", "u16x2"}).empty())
    return lowerSixteenBitPairs(ins, false);
  const Type &type = takeIntegerType(ins);
  const bool subtracts = ins.opcode().starts_with("sub");
  if (type.is("s32") && ins.opcode().size() == 3 && ins.take("sat")) {
    const auto [a, b] = ins.sources<2>(type);
    return ins.write(type,
                     clampedToInt(cxx::binary(widened(a, type, 64), subtracts ? "-" : "+", b)));
  }
  const Expression a = ins.readWrapping(1, type);
  ins.write(type, withCarry(ins, a, ins.readWrapping(2, type), subtracts, type));
}

void lowerIntegerMultiply(Instruction &ins) {
  Instruction::require(ins.opcode() != "fma");
  const llvm::StringRef part = ins.requireOneOf({"lo", "hi", "wide"});
  const Type &type = takeIntegerType(ins);
  const Type &result = part == "wide" ? integerType(type.isSigned(), 2 * type.width) : type;
  Expression product;
  if (part == "lo") {
    const Expression a = ins.readWrapping(1, type);
    product = a * ins.readWrapping(2, type);
  } else if (part == "hi") {
    product = highProduct(ins, type);
  } else {
    const auto [a, b] = ins.sources<2>(type);
    product = bitsAs(result, a) * b;
  }
  if (ins.opcode() == "mul")
    return ins.write(result, product);
  if (part == "hi" && type.is("s32") && ins.opcode() == "mad" && ins.take("sat"))
    return ins.write(type,
                     clampedToInt(widened(bitsAs(type, product), type, 64) + ins.read(3, type)));
  ins.write(result, withCarry(ins, product, ins.readWrapping(3, result), false, result));
}

void lowerMultiply24(Instruction &ins) {
  const bool isHigh = ins.requireOneOf({"lo", "hi"}) == "hi";
  const Type &type = ins.takeType({"s32", "u32"});
  const auto [a, b] = ins.sources<2>(type);
  const auto low24 = [](const Expression &value) {
    return call("extract_bits", {value, literal("0u"), literal("24u")});
  };
  const Expression product =
      isHigh ? call("u32", {widened(low24(a), type, 64) * low24(b) >> number(16)})
             : call(type.isSigned() ? "__mul24" : "__umul24", {a, b});
  ins.write(type, ins.opcode() == "mul24" ? product : product + ins.readWrapping(3, type));
}

void lowerIntegerDivide(Instruction &ins) {
  const Type &type = takeIntegerType(ins);
  const auto [a, b] = ins.sources<2>(type);
  ins.write(type, ins.opcode() == "div" ? a / b : a % b);
}

void lowerIntegerSign(Instruction &ins) {
  const Type &type = ins.takeType({"s16", "s32", "s64"});
  ins.write(type, ins.opcode() == "abs" ? call("wrapping_abs", {ins.read(1, type)})
                                        : literal("0u") - ins.readWrapping(1, type));
}

void lowerIntegerMinMax(Instruction &ins) {
  if (const llvm::StringRef pair = ins.takeOneOf({"s16x2", "u16x2"}); !pair.empty())
    return lowerSixteenBitPairs(ins, pair.starts_with("s"));
  const Type &type = takeIntegerType(ins);
  const Expression value = call(ins.opcode(), ins.sources(type, 2));
  ins.write(type, type.is("s32") && ins.take("relu") ? call("max", {value, number(0)}) : value);
}

void lowerSad(Instruction &ins) {
  const Type &type = ins.takeType({"s32", "u32"});
  ins.write(type, call(type.isSigned() ? "__sad" : "__usad",
                       {ins.read(1, type), ins.read(2, type), ins.readWrapping(3, type)}));
}

void lowerDot(Instruction &ins) {
  const bool isFour = ins.opcode() == "dp4a";
  const llvm::StringRef half = isFour ? "" : ins.requireOneOf({"lo", "hi"});
  const Type &a = ins.takeType({"s32", "u32"});
  const Type &b = ins.takeType({"s32", "u32"});
  if (&a == &b)
    return ins.write(a, call(isFour ? "__dp4a" : "__dp2a_" + half.str(), ins.sources(a, 3)));
  std::vector sources{ins.readWrapping(1, a), ins.readWrapping(2, b), ins.readWrapping(3, a)};
  if (half == "hi")
    sources[1] = sources[1] >> number(16);
  const Expression sum = cxx::typedCall("dot",
                                        {integerType(a.isSigned(), isFour ? 8 : 16).cxxType(),
                                         integerType(b.isSigned(), 8).cxxType()},
                                        sources);
  ins.write(a, sum);
}

void lowerPackedInteger(Instruction &ins) {
  const Type &type = ins.takeType({"s32", "u32"});
  Instruction::require(&ins.takeType() == &type && &ins.takeType() == &type);
  const std::string operation = ins.opcode().drop_front().drop_back().str();
  const std::string sign = type.isSigned() ? "s" : "u";
  const std::string lanes = ins.opcode().take_back().str();
  const std::vector sources{ins.readWrapping(1, type), ins.readWrapping(2, type)};
  const Expression addend = ins.readWrapping(3, type);
  if (operation == "absdiff" && ins.take("add"))
    return ins.write(type, call("__vsad" + sign + lanes, sources) + addend);
  if (operation == "add" || operation == "sub")
    return ins.write(
        type, call("__v" + operation + (ins.take("sat") ? sign + "s" : "") + lanes, sources));
  ins.write(type, call("__v" + operation + sign + lanes, sources));
}

/// These compute on 33 bits, so that each source keeps its own sign.
void lowerScalarVideo(Instruction &ins) {
  const Type &type = ins.takeType({"s32", "u32"});
  const auto widened = [&](std::size_t index) {
    return cxx::cast({"s64"}, ins.read(index, ins.takeType({"s32", "u32"})));
  };
  const Expression a = widened(1);
  const Expression b = widened(2);
  const llvm::StringRef operation = ins.opcode().drop_front();
  Expression value;
  if (operation.starts_with("sh")) {
    const Expression count = ins.requireOneOf({"clamp", "wrap"}) == "wrap"
                                 ? b & number(31)
                                 : call("min", {b, cxx::cast({"s64"}, number(32))});
    value = operation == "shl" ? cxx::cast({"u64"}, a) << count : a >> count;
  } else {
    value = operation == "add"       ? a + b
            : operation == "sub"     ? a - b
            : operation == "absdiff" ? call("wrapping_abs", {a - b})
                                     : call(operation, {a, b});
    if (ins.take("sat"))
      return ins.write(type, cxx::typedCall("clamp_to", {type.cxxType()}, {value}));
  }
  value = cxx::cast({"u32"}, value);
  ins.write(type, ins.take("add") ? value + ins.readWrapping(3, type) : value);
}

} // namespace musaport::ptx
