#include "ptx/instructions.h"

#include "llvm/ADT/StringSwitch.h"

namespace musaport::ptx {
namespace {

const Type &predicate() {
  return typeNamed("pred");
}

llvm::StringRef takeRelation(Instruction &ins, const Type &type) {
  if (type.kind == Type::Kind::Typeless)
    return ins.requireOneOf({"eq", "ne"});
  if (type.isSigned())
    return ins.requireOneOf({"eq", "ne", "lt", "le", "gt", "ge"});
  if (type.isInteger())
    return ins.requireOneOf({"eq", "ne", "lt", "le", "gt", "ge", "lo", "ls", "hi", "hs"});
  return ins.requireOneOf(
      {"eq", "ne", "lt", "le", "gt", "ge", "equ", "neu", "ltu", "leu", "gtu", "geu", "num", "nan"});
}

Expression comparison(llvm::StringRef relation, const Type &type, const Expression &a,
                      const Expression &b) {
  const auto holds = [&](llvm::StringRef operation) { return cxx::binary(a, operation, b); };
  const Expression differ = call("less_or_greater", {a, b});
  const Expression unordered = call("unordered", {a, b});
  return llvm::StringSwitch<Expression>(relation)
      .Case("eq", holds("=="))
      .Case("ne", type.isInteger() ? holds("!=") : differ)
      .Cases({"lt", "lo"}, holds("<"))
      .Cases({"le", "ls"}, holds("<="))
      .Cases({"gt", "hi"}, holds(">"))
      .Cases({"ge", "hs"}, holds(">="))
      .Case("equ", !differ)
      .Case("neu", holds("!="))
      .Case("ltu", !holds(">="))
      .Case("leu", !holds(">"))
      .Case("gtu", !holds("<="))
      .Case("geu", !holds("<"))
      .Case("num", !unordered)
      .Default(unordered);
}

const Type &takeComparedType(Instruction &ins) {
  return ins.takeType({"b16", "b32", "b64", "u16", "u32", "u64", "s16", "s32", "s64", "f32", "f64",
                       "f16", "f16x2", "bf16", "bf16x2"});
}

/// The comparison of operands 1 and 2: one truth, or for a pair the low lane's and the high lane's.
std::vector<Expression> compare(Instruction &ins, const Type &type) {
  const llvm::StringRef relation = takeRelation(ins, type);
  const auto sources =
      flushedSources(ins, type, 2, type.isOneOf({"f32", "f16", "f16x2"}) && ins.take("ftz"));
  if (!type.isPair())
    return {comparison(relation, type, asFloat(sources[0], type), asFloat(sources[1], type))};
  const Expression a = ins.let(type, "a", sources[0]);
  const Expression b = ins.let(type, "b", sources[1]);
  const auto lane = [&](llvm::StringRef get) {
    return comparison(relation, type, call(get, {a}), call(get, {b}));
  };
  return {lane("__low2float"), lane("__high2float")};
}

/// Joins each truth with operand 3, if the instruction has .and, .or or .xor.
void combine(Instruction &ins, std::vector<Expression> &truths) {
  const llvm::StringRef logic = ins.takeOneOf({"and", "or", "xor"});
  if (logic.empty())
    return;
  const Expression other = ins.read(3, predicate());
  for (Expression &truth : truths)
    truth = logicOfTruths(logic, truth, other);
}

/// Whether a pair's comparison has a function in the reference, and its name if so.
std::string pairFunction(Instruction &ins, const Type &result) {
  if (ins.size() != 3)
    return "";
  const llvm::StringRef relation =
      result.isInteger()
          ? ins.takeOneOf({"ne", "lt", "le", "gt", "ge", "neu", "ltu", "leu", "gtu", "geu"})
          : ins.takeOneOf(
                {"eq", "ne", "lt", "le", "gt", "ge", "equ", "neu", "ltu", "leu", "gtu", "geu"});
  return relation.empty() ? "" : "__h" + relation.str() + (result.isInteger() ? "2_mask" : "2");
}

} // namespace

void lowerSetp(Instruction &ins) {
  const Type &type = takeComparedType(ins);
  std::vector<Expression> truths = compare(ins, type);
  const bool hasTwo = ins[0].kind == Argument::Kind::Pair;
  Instruction::require(hasTwo || !type.isPair());
  if (hasTwo && !type.isPair()) {
    const Expression holds = ins.let(predicate(), "holds", truths[0]);
    truths = {holds, !holds};
  }
  combine(ins, truths);
  for (std::size_t i = 0; i < truths.size(); ++i)
    ins.write(hasTwo ? ins[0].parts[i] : ins[0], predicate(), truths[i]);
}

void lowerSet(Instruction &ins) {
  const Type &result =
      ins.takeType({"u16", "s16", "u32", "s32", "f32", "f16", "bf16", "f16x2", "bf16x2"});
  const Type &type = takeComparedType(ins);
  Instruction::require(type.isPair()
                           ? &result == &type || (result.isInteger() && result.width == 32)
                           : !result.isPair());
  if (const std::string function = type.isPair() ? pairFunction(ins, result) : "";
      !function.empty()) {
    const bool ftz = !type.isBfloat() && ins.take("ftz");
    return ins.write(result, call(function, flushedSources(ins, type, 2, ftz)));
  }
  std::vector<Expression> truths = compare(ins, type);
  combine(ins, truths);
  if (result.is("f32"))
    return ins.write(result, cxx::conditional(truths[0], literal("1.0f"), literal("0.0f")));
  const std::string one = result.isInteger() ? "0xFFFF" : result.isBfloat() ? "0x3F80" : "0x3C00";
  const auto bitsIf = [&](std::size_t lane, const std::string &digits) {
    return cxx::conditional(truths[lane], literal(digits + "u"), literal("0u"));
  };
  const Expression bits = type.isPair() ? bitsIf(0, one) | bitsIf(1, one + "0000")
                                        : bitsIf(0, result.width == 32 ? "0xFFFFFFFF" : one);
  ins.write(result, result.isInteger() ? bits : bitsAs(result, bits));
}

void lowerSelect(Instruction &ins) {
  const Type &type =
      ins.takeType({"b16", "b32", "b64", "u16", "u32", "u64", "s16", "s32", "s64", "f32", "f64"});
  const auto [first, second] = ins.sources<2>(type);
  if (ins.opcode() == "selp")
    return ins.write(type, cxx::conditional(ins.read(3, predicate()), first, second));
  const Type &tested = ins.takeType({"s32", "f32"});
  const Expression sign = flushed(ins.read(3, tested), tested.is("f32") && ins.take("ftz"));
  ins.write(type, cxx::conditional(cxx::binary(sign, ">=", number(0)), first, second));
}

void lowerTest(Instruction &ins) {
  const llvm::StringRef test =
      ins.requireOneOf({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  const Expression holds = call("is_" + (test.ends_with("number") ? "nan" : test),
                                {ins.read(1, ins.takeType({"f32", "f64"}))});
  ins.write(predicate(), test == "number" ? !holds : holds);
}

} // namespace musaport::ptx
