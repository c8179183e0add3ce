#include "ptx/instructions.h"

namespace musaport::ptx {
namespace {

std::string twoIfPair(const Type &type) {
  return type.isPair() ? "2" : "";
}

/// NVIDIA rounds to 11 bits before it flushes, so a product that IEEE 754 rounds up to the least
/// normal number may still be flushed. The doubled result tells.
Expression flushedProduct(Instruction &ins, const Type &type, const std::string &function,
                          std::vector<Expression> sources) {
  for (auto [source, name] : llvm::zip(sources, std::array{"a", "b", "c"}))
    source = ins.let(type, name, source);
  std::vector<Expression> doubled = sources;
  for (std::size_t i = 0; i < sources.size(); i += 2)
    doubled[i] = call("__hadd" + twoIfPair(type) + "_rn", {sources[i], sources[i]});
  return call("half_ftz_result", {call(function, sources), call(function, doubled)});
}

} // namespace

void lowerHalfArithmetic(Instruction &ins) {
  const Type &type = ins.takeType();
  const bool isFused = ins.opcode() == "fma";
  Instruction::require(llvm::is_contained({"add", "sub", "mul", "fma"}, ins.opcode()));
  const bool ftz = !type.isBfloat() && ins.take("ftz");
  // Like their PTX, the functions without _rn may be fused.
  std::string suffix = ins.take("rn") && !isFused ? "_rn" : "";
  const bool relu = isFused && ins.take("relu");
  if (relu && type.isBfloat())
    suffix = "_relu";
  else if (!type.isBfloat() && ins.take("sat"))
    suffix = "_sat";
  const std::string function = "__h" + ins.opcode().str() + twoIfPair(type) + suffix;
  std::vector<Expression> sources = flushedSources(ins, type, isFused ? 3 : 2, ftz);
  // Small sums are exact.
  const Expression value = ftz && (isFused || ins.opcode() == "mul")
                               ? flushedProduct(ins, type, function, std::move(sources))
                               : flushedHalf(call(function, sources), ftz);
  // The reference lists __hfma_relu for bf16 only.
  ins.write(type, relu && !type.isBfloat() ? call("half_relu", {value}) : value);
}

void lowerHalfMinMax(Instruction &ins) {
  const Type &type = ins.takeType();
  const bool ftz = !type.isBfloat() && ins.take("ftz");
  const std::string function =
      "__h" + ins.opcode().str() + twoIfPair(type) + (ins.take("NaN") ? "_nan" : "");
  const std::vector<Expression> sources = flushedSources(ins, type, 2, ftz);
  if (!ins.take("xorsign"))
    return ins.write(type, call(function, sources));
  ins.requireOneOf({"abs"});
  const std::string absolute = "__habs" + twoIfPair(type);
  const Expression a = ins.let(type, "a", sources[0]);
  const Expression b = ins.let(type, "b", sources[1]);
  const Expression magnitude = call(function, {call(absolute, {a}), call(absolute, {b})});
  const Expression sign =
      (call("u32", {a}) ^ call("u32", {b})) & literal(type.isPair() ? "0x80008000u" : "0x8000u");
  ins.write(type, bitsAs(type, call("u32", {magnitude}) | sign));
}

void lowerHalfUnary(Instruction &ins) {
  const Type &type = ins.takeType();
  const Expression source = ins.read(1, type);
  if (ins.opcode() == "abs" || ins.opcode() == "neg")
    return ins.write(type, call("__h" + ins.opcode() + twoIfPair(type),
                                {flushedHalf(source, !type.isBfloat() && ins.take("ftz"))}));
  Instruction::require(ins.take("approx") && (ins.opcode() == "ex2" || ins.opcode() == "tanh"));
  if (ins.opcode() == "tanh" && type.is("f16x2")) { // The reference lists h2tanh for bf16 only.
    ins.approximatedBy("htanh");
    const Expression pair = ins.let(type, "a", source);
    return ins.write(type, call("__halves2half2", {call("htanh", {call("__low2half", {pair})}),
                                                   call("htanh", {call("__high2half", {pair})})}));
  }
  if (type.isBfloat() && ins.opcode() == "ex2") {
    ins.requireOneOf({"ftz"});
    ins.approximatedBy("exp2f");
    const auto power = [](const Expression &x) { return flushed(call("exp2f", {x}), true); };
    if (!type.isPair())
      return ins.write(type, call("__float2bfloat16_rn", {power(asFloat(source, type))}));
    const Expression pair = ins.let(type, "a", source);
    return ins.write(type, call("__floats2bfloat162_rn", {power(call("__low2float", {pair})),
                                                          power(call("__high2float", {pair}))}));
  }
  const std::string function = "h" + twoIfPair(type) + (ins.opcode() == "ex2" ? "exp2" : "tanh");
  ins.approximatedBy(function);
  ins.write(type, call(function, {source}));
}

} // namespace musaport::ptx
