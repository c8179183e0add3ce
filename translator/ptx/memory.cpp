#include "ptx/access.h"
#include "ptx/instructions.h"

#include "llvm/ADT/StringSwitch.h"

namespace musaport::ptx {
namespace {

constexpr std::array<llvm::StringRef, 4> members{"x", "y", "z", "w"};

/// The registers of a scalar or vector operand.
std::vector<Argument> takeElements(Instruction &ins, std::size_t index) {
  const llvm::StringRef vector = ins.takeOneOf({"v2", "v4", "v8"});
  const Argument &operand = ins[index];
  std::vector<Argument> elements =
      operand.kind == Argument::Kind::Vector ? operand.parts : std::vector{operand};
  Instruction::require(elements.size() ==
                       (vector.empty() ? 1U : static_cast<unsigned>(vector[1] - '0')));
  return elements;
}

const Type &takeStoredType(Instruction &ins) {
  ins.allowWiderRegisters();
  return ins.takeType({"b8", "b16", "b32", "b64", "u8", "u16", "u32", "u64", "s8", "s16", "s32",
                       "s64", "f32", "f64"});
}

/// `count` elements as one C++ type: uint4, float2, u32.
cxx::TypeName vectorType(const Type &type, std::size_t count) {
  if (count == 1)
    return type.cxxType();
  const auto stem = llvm::StringSwitch<std::string>(type.name)
                        .Case("f32", "float")
                        .Case("f64", "double")
                        .EndsWith("8", "char")
                        .EndsWith("16", "short")
                        .EndsWith("32", "int")
                        .Default("longlong");
  return {(type.isInteger() && !type.isSigned() ? "u" : "") + stem + std::to_string(count)};
}

/// How many elements one access moves. C++ has no vector of more than 16 bytes or 4 elements.
std::size_t elementsAtOnce(Instruction &ins, const Access &access, const Type &type,
                           std::size_t count) {
  const std::size_t most = std::min({count, std::size_t{4}, std::size_t{128 / type.width}});
  if (access.isAtomic() && count * type.width > 64)
    ins.remark("moves more than 8 bytes, which MUSA is not known to do at once. PTX does not "
               "promise that either, but check any protocol that needs it");
  return most;
}

unsigned bytesOf(const Type &type, std::size_t count) {
  return type.width / 8 * static_cast<unsigned>(count);
}

std::string atomicFunction(Instruction &ins, const Type &type) {
  const llvm::StringRef operation =
      ins.requireOneOf({"add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"});
  if (operation == "add")
    Instruction::require(type.isOneOf({"u32", "s32", "u64", "f32", "f64"}) ||
                         (type.isHalf() && ins.take("noftz")));
  else if (operation == "min" || operation == "max")
    Instruction::require(type.isOneOf({"u32", "s32", "u64", "s64"}));
  else if (operation == "inc" || operation == "dec")
    Instruction::require(type.is("u32"));
  else
    Instruction::require(type.isOneOf({"b32", "b64"}) || (operation == "cas" && type.is("b16")));
  return operation == "cas"
             ? "atomicCAS"
             : "atomic" + operation.take_front().upper() + operation.drop_front().str();
}

/// st.bulk, which can only store zeros.
void lowerBulkClear(Instruction &ins) {
  const Access access(ins, 0);
  Instruction::require(ins.literal(2) == 0U);
  ins.body().evaluate(call("clear_bulk", {access.pointer({"u8"}), ins.read(1, typeNamed("u64"))}));
  ins.emulated("with plain stores by this one thread");
}

} // namespace

void lowerLoad(Instruction &ins) {
  const Access access(ins, 1);
  const std::vector<Argument> elements = takeElements(ins, 0);
  const Type &type = takeStoredType(ins);
  std::string function = "__ld" + ins.takeOneOf({"ca", "cg", "cs", "lu", "cv"}).str();
  if (ins.take("nc") || ins.opcode() == "ldu")
    function = "__ldg";
  else if (function == "__ld" || access.isShared)
    function = "load";
  else if (function == "__ldlu") // Unlisted, and the same as .cs for global memory.
    function = "__ldcs";
  if (!access.isAtomic())
    ins.onlyLoads();

  const std::size_t step = elementsAtOnce(ins, access, type, elements.size());
  const cxx::TypeName moved = vectorType(type, step);
  std::vector<Expression> values;
  for (std::size_t first = 0; first < elements.size(); first += step) {
    Expression value = call(access.isAtomic() ? "atomic_load" : function,
                            {access.pointer(moved, bytesOf(type, first))});
    if (elements.size() > 1)
      value = ins.body().let(moved, "loaded", value);
    for (std::size_t i = 0; i < step; ++i)
      values.push_back(step == 1 ? value : call(members.at(i), {value}));
  }
  for (std::size_t i = 0; i < elements.size(); ++i)
    ins.write(elements[i], type, values[i]);
  access.fenceAfter();
}

void lowerStore(Instruction &ins) {
  if (ins.take("bulk"))
    return lowerBulkClear(ins);
  const Access access(ins, 0);
  const std::vector<Argument> elements = takeElements(ins, 1);
  const Type &type = takeStoredType(ins);
  const llvm::StringRef cache = ins.takeOneOf({"wb", "cg", "cs", "wt"});
  const std::string function = cache.empty() || access.isShared ? "store" : "__st" + cache.str();

  std::vector<Expression> values;
  values.reserve(elements.size());
  for (const Argument &element : elements)
    values.push_back(ins.read(element, type));
  const std::size_t step = elementsAtOnce(ins, access, type, elements.size());
  access.fenceBefore();
  const cxx::TypeName moved = vectorType(type, step);
  for (std::size_t first = 0; first < values.size(); first += step) {
    const Expression value =
        step == 1 ? values[first]
                  : call("make_" + moved.name, llvm::ArrayRef(values).slice(first, step));
    ins.body().evaluate(call(access.isAtomic() ? "atomic_store" : function,
                             {access.pointer(moved, bytesOf(type, first)), value}));
  }
}

void lowerAtomic(Instruction &ins) {
  const bool returns = ins.opcode() == "atom";
  const std::size_t address = returns ? 1 : 0;
  const Access access(ins, address);
  const Type &type = ins.takeType();
  std::string function = atomicFunction(ins, type);
  const bool isSwap = function == "atomicCAS";
  // Device scope also serves a block, and is better attested than the _block functions.
  if (access.scope == "sys" && !access.isShared) {
    Instruction::require(!type.isHalf() && type.width > 16);
    function += "_system";
  }
  const std::vector<Argument> elements = takeElements(ins, address + 1);
  Instruction::require(elements.size() == 1 || !returns);
  access.fenceBefore();
  for (std::size_t i = 0; i < elements.size(); ++i) {
    std::vector arguments{access.pointer(type.cxxType(), bytesOf(type, i)),
                          ins.read(elements[i], type)};
    if (isSwap)
      arguments.push_back(ins.read(address + 2, type));
    if (returns)
      ins.write(type, call(function, arguments));
    else
      ins.body().evaluate(call(function, arguments));
  }
  access.fenceAfter();
}

void lowerFence(Instruction &ins) {
  // These order a thread's accesses with those of NVIDIA's copy unit, whose work the port does with
  // plain accesses.
  const bool isOfMap = ins.takeAll("tensormap");
  if (isOfMap || ins.has("mbarrier_init") || (ins.has("proxy") && ins.takeAll("async"))) {
    const llvm::StringRef scope = isOfMap ? ins.takeOneOf({"cta", "cluster", "gpu", "sys"}) : "cta";
    ins.ignoreRest();
    ins.effects().keepsAsmOnNvidia = true;
    return emitFence(ins, scope);
  }
  if (ins.take("proxy"))
    throw Refusal(
        "it orders accesses through other mappings of memory, which has no portable form");
  ins.takeOneOf({"sc", "acq_rel", "acquire", "release"});
  emitFence(ins, ins.requireOneOf({"cta", "cluster", "gl", "gpu", "sys"}));
}

} // namespace musaport::ptx
