// wgmma, the matrix product of four warps, which support/warpgroup.h emulates.

#include "ptx/instructions.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::ptx {
namespace {

constexpr llvm::StringLiteral musasOwn =
    ". MUSA's own feature is SQMMA, the warp-squad matrix unit of mp_31, as in MUTLASS";

/// The formats that A and B may have together. Each row of them has 32 bytes.
struct Family {
  llvm::StringRef formats;
  llvm::StringRef k;
  llvm::StringRef sums;
};

constexpr std::array families{
    Family{"f16", "16", "f16 f32"},       Family{"bf16", "16", "f32"},  Family{"tf32", "8", "f32"},
    Family{"e4m3 e5m2", "32", "f16 f32"}, Family{"s8 u8", "32", "s32"}, Family{"b1", "256", "s32"},
};

/// The modifiers of one wgmma.mma_async, checked against the families.
struct WarpgroupForm {
  explicit WarpgroupForm(Instruction &ins) {
    const auto [n, k] = ins.takeStartingWith("m64n").substr(4).split('k');
    for (llvm::StringRef *format : {&d, &a, &b})
      *format =
          ins.requireOneOf({"f16", "bf16", "tf32", "f32", "e4m3", "e5m2", "s8", "u8", "b1", "s32"});
    const auto has = [](llvm::StringRef words, llvm::StringRef word) {
      return llvm::is_contained(llvm::split(words, ' '), word);
    };
    Instruction::require(!n.getAsInteger(10, columns) && columns % 8 == 0 && columns > 0 &&
                         columns <= 256 && llvm::any_of(families, [&](const Family &each) {
                           return has(each.formats, a) && has(each.formats, b) && each.k == k &&
                                  has(each.sums, d);
                         }));
    if (a == "b1") {
      Instruction::require(ins.take("and") && ins.take("popc"));
      a = b = "and";
    }
  }

  unsigned columns = 0;
  llvm::StringRef d, a, b;
};

void lowerProduct(Instruction &ins) {
  if (ins.take("sp"))
    throw Refusal("only its dense forms are emulated");
  const WarpgroupForm form(ins);
  const Type &sum = typeNamed(form.d == "f32" ? "f32" : "b32");
  const std::size_t sums = form.columns / (form.d == "f16" ? 4 : 2);
  for (const Argument &part : registersOf(ins, 0, sums))
    ins.write(part, sum, ins.read(part, sum));
  const bool isAInRegisters = ins[1].kind == Argument::Kind::Vector;
  for (const Argument &part : registersOf(ins, 1, isAInRegisters ? 4 : 1))
    ins.read(part, typeNamed(isAInRegisters ? "b32" : "b64"));
  if (isAInRegisters)
    ins.nameVariant("from_registers");
  ins.read(2, typeNamed("b64"));
  ins.read(3, typeNamed(ins.registers().isImmediate(ins[3].text) ? "s32" : "pred"));
  // Floats have a sign for A and one for B. Those of 16 bits may be transposed in shared memory.
  const std::size_t signs = form.d == "s32" ? 0 : 2;
  const std::size_t transposes = !form.a.ends_with("f16") ? 0 : isAInRegisters ? 1 : 2;
  for (std::size_t i = 0; i < signs + transposes; ++i)
    ins.read(4 + i, typeNamed("s32"));

  const std::string kind = form.d == "s32" && ins.take("satfinite") ? "saturated" : form.d.str();
  const Expression operands = ins.packParameters();
  ins.accessesMemory();
  ins.body().evaluate(
      cxx::typedCall("wgmma", {{"mma_" + form.a.str()}, {"mma_" + form.b.str()}, {"sums_" + kind}},
                     {number(sums), truth(isAInRegisters), operands}));
  ins.emulated("with plain arithmetic by each thread, far more slowly than on a tensor core" +
               std::string(form.d == "s32" ? "" : ". Its sums can differ in their last bits") +
               musasOwn.str());
}

} // namespace

void lowerWarpgroupMma(Instruction &ins) {
  takeSyncAligned(ins);
  const llvm::StringRef step =
      ins.requireOneOf({"mma_async", "fence", "commit_group", "wait_group"});
  if (step == "mma_async")
    return lowerProduct(ins);
  if (step != "wait_group") {
    ins.emulated("as nothing, since each product is over when its call returns" + musasOwn.str());
    return ins.body().evaluate(call("compiler_barrier"), cxx::Ordering::CompilerBarrier);
  }
  // A product is over when its call returns, but for this thread alone. After the wait, one thread
  // may hand the operands' memory on for all four warps.
  ins.read(0, typeNamed("u32"));
  ins.body().evaluate(call("barrier_warpgroup"), cxx::Ordering::Barrier);
  ins.emulated("with a barrier of its four warps, a counter in shared memory" + musasOwn.str());
}

} // namespace musaport::ptx
