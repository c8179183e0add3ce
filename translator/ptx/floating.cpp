#include "ptx/instructions.h"

#include "llvm/ADT/StringSwitch.h"

namespace musaport::ptx {
namespace {

/// Gives each value a variable, called a, b and so on, so that it can be used twice.
std::vector<Expression> held(Instruction &ins, const Type &type, std::vector<Expression> values) {
  for (const auto [index, value] : llvm::enumerate(values))
    value = ins.let(type, std::string(1, static_cast<char>('a' + index)), value);
  return values;
}

/// add, sub, mul, fma or div in one rounding mode.
struct Arithmetic {
  llvm::StringRef opcode;
  std::string rounding;
  bool isDouble = false;

  /// Without a rounding mode PTX may fuse instructions, as C++ may fuse operators.
  [[nodiscard]] Expression of(const std::vector<Expression> &sources) const {
    if (opcode == "fma")
      return call((isDouble ? "__fma_" : "__fmaf_") + rounding, sources);
    if (!rounding.empty())
      return call((isDouble ? "__d" : "__f") + opcode + "_" + rounding, sources);
    return cxx::binary(sources[0], opcode == "add" ? "+" : opcode == "sub" ? "-" : "*", sources[1]);
  }

  /// The fp32 result under .ftz. NVIDIA rounds to 24 bits before it flushes, so a result that IEEE
  /// 754 rounds up to the least normal number may still be flushed. The doubled result tells. Small
  /// sums are exact, and .rz never rounds up.
  [[nodiscard]] Expression flushedOf(Instruction &ins, std::vector<Expression> sources) const {
    if (opcode == "add" || opcode == "sub" || rounding == "rz")
      return flushed(of(sources), true);
    sources = held(ins, typeNamed("f32"), std::move(sources));
    std::vector<Expression> doubled = sources;
    doubled[0] = sources[0] + sources[0];
    if (opcode == "fma")
      doubled[2] = sources[2] + sources[2];
    return call("ftz_result", {of(sources), of(doubled)});
  }
};

void lowerPairs(Instruction &ins, const Type &type, const Arithmetic &arithmetic, std::size_t count,
                bool ftz) {
  const std::vector<Expression> pairs = held(ins, type, ins.sources(type, count));
  const auto lane = [&](llvm::StringRef member) {
    std::vector<Expression> sources;
    sources.reserve(pairs.size());
    for (const Expression &pair : pairs)
      sources.push_back(flushed(call(member, {pair}), ftz));
    return ftz ? arithmetic.flushedOf(ins, sources) : arithmetic.of(sources);
  };
  ins.write(type, call("make_float2", {lane("x"), lane("y")}));
}

Expression doubleDivision(llvm::StringRef opcode, const std::string &rounding,
                          std::vector<Expression> sources) {
  if (opcode == "sqrt")
    return call(rounding == "rn" ? "sqrt" : "square_root_" + rounding, sources);
  if (opcode == "rcp")
    sources.insert(sources.begin(), literal("1.0"));
  return rounding == "rn" ? sources[0] / sources[1] : call("divide_" + rounding, sources);
}

Expression floatDivision(Instruction &ins, const std::string &rounding,
                         std::vector<Expression> sources, bool ftz) {
  if (!ftz || ins.opcode() == "sqrt") // No root is subnormal.
    return call("__f" + ins.opcode() + "_" + rounding, sources);
  if (ins.opcode() == "rcp")
    sources.insert(sources.begin(), literal("1.0f"));
  return Arithmetic{"div", rounding}.flushedOf(ins, sources);
}

/// The fp64 estimates with .ftz ignore the lower word, so they take some NaNs for infinity.
std::vector<Expression> upperWordOfSource(Instruction &ins, const Type &type) {
  const Expression upper = call("u64", {ins.read(1, type)}) & literal("0xFFFFFFFF00000000ull");
  return {flushed(call("f64", {upper}), true)};
}

Expression estimatedDivision(Instruction &ins, const Type &type, bool isFull,
                             const std::vector<Expression> &sources) {
  Expression value;
  if (type.is("f64"))
    value = doubleDivision(ins.opcode(), "rn", sources);
  else if (ins.opcode() == "sqrt")
    value = call("sqrtf", sources);
  else if (ins.opcode() == "rcp")
    value = literal("1.0f") / sources[0];
  else
    value = isFull ? sources[0] / sources[1] : call("__fdividef", sources);
  ins.approximatedBy(value.kind == Expression::Kind::Call ? value.text : "a division");
  return value;
}

} // namespace

std::vector<Expression> flushedSources(Instruction &ins, const Type &type, std::size_t count,
                                       bool ftz) {
  std::vector<Expression> sources = ins.sources(type, count);
  for (Expression &source : sources)
    source = type.isHalf() ? flushedHalf(source, ftz) : flushed(source, ftz);
  return sources;
}

Expression asFloat(const Expression &value, const Type &type) {
  if (!type.isHalf())
    return value;
  return call(type.isBfloat() ? "__bfloat162float" : "__half2float", {value});
}

void lowerFloatArithmetic(Instruction &ins) {
  const Type &type = ins.takeType({"f32", "f64", "f32x2"});
  const bool ftz = !type.is("f64") && ins.take("ftz");
  const Arithmetic arithmetic{ins.opcode() == "mad" ? "fma" : ins.opcode(), ins.takeRounding(),
                              type.is("f64")};
  const std::size_t count = arithmetic.opcode == "fma" ? 3 : 2;
  Instruction::require(count == 3 ? !arithmetic.rounding.empty() : ins.opcode().size() == 3);
  if (type.isPair())
    return lowerPairs(ins, type, arithmetic, count, ftz);
  // In mixed precision, all sources but the last are narrow.
  const Type &narrow =
      type.is("f32") && ins.peekType() != nullptr ? ins.takeType({"f16", "bf16"}) : type;
  Instruction::require(!ftz || &narrow == &type);
  std::vector<Expression> sources = flushedSources(ins, narrow, count - 1, ftz);
  for (Expression &source : sources)
    source = asFloat(source, narrow);
  sources.push_back(flushed(ins.read(count, type), ftz));
  const Expression value = ftz ? arithmetic.flushedOf(ins, sources) : arithmetic.of(sources);
  ins.write(type, type.is("f32") && ins.take("sat") ? call("__saturatef", {value}) : value);
}

void lowerFloatDivide(Instruction &ins) {
  Instruction::require(ins.opcode() != "rem");
  const Type &type = ins.takeType({"f32", "f64"});
  const bool ftz = ins.take("ftz");
  const auto sources = type.is("f64") && ftz && ins.has("approx")
                           ? upperWordOfSource(ins, type)
                           : flushedSources(ins, type, ins.opcode() == "div" ? 2 : 1, ftz);
  if (const llvm::StringRef estimate = ins.takeOneOf({"approx", "full"}); !estimate.empty())
    return ins.write(type, flushed(estimatedDivision(ins, type, estimate == "full", sources), ftz));
  const std::string rounding = ins.takeRounding();
  Instruction::require(!rounding.empty());
  ins.write(type, type.is("f64") ? flushed(doubleDivision(ins.opcode(), rounding, sources), ftz)
                                 : floatDivision(ins, rounding, sources, ftz));
}

void lowerFloatSign(Instruction &ins) {
  const Type &type = ins.takeType({"f32", "f64"});
  const std::string suffix = type.is("f32") ? "f" : "";
  if (ins.opcode() == "copysign") {
    const auto [sign, magnitude] = ins.sources<2>(type);
    return ins.write(type, call("copysign" + suffix, {magnitude, sign}));
  }
  const Expression value = flushed(ins.read(1, type), type.is("f32") && ins.take("ftz"));
  ins.write(type, ins.opcode() == "neg" ? cxx::unary("-", value) : call("fabs" + suffix, {value}));
}

void lowerFloatMinMax(Instruction &ins) {
  const Type &type = ins.takeType({"f32", "f64"});
  const std::string name = ins.opcode().str();
  if (type.is("f64"))
    return ins.write(type, call("f" + name, ins.sources(type, 2)));
  const std::string function = ins.take("NaN") ? name + "_nan" : "f" + name + "f";
  std::vector<Expression> sources =
      flushedSources(ins, type, ins.size() == 4 ? 3 : 2, ins.take("ftz"));
  std::optional<Expression> sign;
  if (ins.take("xorsign")) {
    sources = held(ins, type, sources);
    sign = bitsAs(type, call("u32", {sources[0]}) ^ call("u32", {sources[1]}));
  }
  if (ins.take("abs"))
    for (Expression &source : sources)
      source = call("fabsf", {source});
  Expression value = call(function, {sources[0], sources[1]});
  if (sources.size() == 3)
    value = call(function, {value, sources[2]});
  ins.write(type, sign ? call("copysignf", {value, *sign}) : value);
}

void lowerFloatFunction(Instruction &ins) {
  ins.requireOneOf({"approx"});
  const Type &type = ins.opcode() == "rsqrt" ? ins.takeType({"f32", "f64"}) : ins.takeType({"f32"});
  const bool ftz = ins.take("ftz");
  const std::string function = llvm::StringSwitch<std::string>(ins.opcode())
                                   .Case("ex2", "exp2")
                                   .Case("lg2", "log2")
                                   .Default(ins.opcode().str()) +
                               (type.is("f32") ? "f" : "");
  ins.approximatedBy(function);
  // Only ex2 turns a normal number into a subnormal one, and it cannot tell a subnormal from zero.
  const bool isExponential = ins.opcode() == "ex2";
  ins.write(type, flushed(call(function, type.is("f64") && ftz
                                             ? upperWordOfSource(ins, type)
                                             : flushedSources(ins, type, 1, ftz && !isExponential)),
                          ftz && isExponential));
}

} // namespace musaport::ptx
