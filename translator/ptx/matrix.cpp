// The warp-wide matrix instructions, which support/matrix.h emulates.

#include "base/finding.h"
#include "ptx/access.h"
#include "ptx/instructions.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::ptx {
namespace {

using cxx::typedCall;

/// The formats that A and B may have together, with their shapes and the formats of their sums.
struct MmaFamily {
  llvm::StringRef formats;
  unsigned elementsPerRegister;
  llvm::StringRef shapes;
  llvm::StringRef sparseShapes;
  llvm::StringRef sums;
};

constexpr std::array mmaFamilies{
    MmaFamily{"f16", 2, "m8n8k4 m16n8k8 m16n8k16", "m16n8k16 m16n8k32", "f16 f32"},
    MmaFamily{"bf16", 2, "m16n8k8 m16n8k16", "m16n8k16 m16n8k32", "f32"},
    MmaFamily{"tf32", 1, "m16n8k4 m16n8k8", "m16n8k8 m16n8k16", "f32"},
    MmaFamily{"f64", 1, "m8n8k4 m16n8k4 m16n8k8 m16n8k16", "", "f64"},
    MmaFamily{"e4m3 e5m2", 4, "m16n8k16 m16n8k32", "m16n8k64", "f16 f32"},
    MmaFamily{"s8 u8", 4, "m8n8k16 m16n8k16 m16n8k32", "m16n8k32 m16n8k64", "s32"},
    MmaFamily{"s4 u4", 8, "m8n8k32 m16n8k32 m16n8k64", "m16n8k64 m16n8k128", "s32"},
    MmaFamily{"b1", 32, "m8n8k128 m16n8k128 m16n8k256", "", "s32"},
};

bool isAmong(llvm::StringRef word, llvm::StringRef words) {
  return llvm::is_contained(llvm::split(words, ' '), word);
}

/// The modifiers of one mma, checked against the families.
struct MmaForm {
  explicit MmaForm(Instruction &ins)
      : isSparse(!ins.takeOneOf({"sp", "sp::ordered_metadata"}).empty()),
        shape(ins.takeOneOf({"m8n8k4", "m8n8k16", "m8n8k32", "m8n8k128", "m16n8k4", "m16n8k8",
                             "m16n8k16", "m16n8k32", "m16n8k64", "m16n8k128", "m16n8k256"})),
        isAByRows(ins.requireOneOf({"row", "col"}) == "row"),
        isBByColumns(ins.requireOneOf({"row", "col"}) == "col") {
    for (llvm::StringRef *format : {&d, &a, &b, &c})
      *format = ins.requireOneOf({"f16", "bf16", "tf32", "f32", "f64", "e4m3", "e5m2", "s8", "u8",
                                  "s4", "u4", "b1", "s32"});
    const auto *family = llvm::find_if(mmaFamilies, [&](const MmaFamily &each) {
      return isAmong(a, each.formats) && isAmong(b, each.formats) &&
             isAmong(shape, isSparse ? each.sparseShapes : each.shapes) && isAmong(d, each.sums) &&
             c == d;
    });
    Instruction::require(family != mmaFamilies.end() &&
                         (isQuadPairs() || (isAByRows && isBByColumns)));
    const std::size_t rowsPerThread = shape.starts_with("m16") ? 2 : 1;
    const std::size_t k = std::stoul(shape.split('k').second.str());
    bCount = isQuadPairs() ? 2 : k / 4 / family->elementsPerRegister;
    aCount = rowsPerThread * bCount / (isSparse ? 2 : 1);
    hasWideElements = family->elementsPerRegister <= 2;
    sumCount = (isQuadPairs() ? 8 : 2 * rowsPerThread) / (d == "f16" ? 2 : 1);
  }

  /// The oldest form, in which each 8 threads make a product of their own.
  [[nodiscard]] bool isQuadPairs() const { return shape == "m8n8k4" && a == "f16"; }
  /// In 32-bit words, for each thread.
  [[nodiscard]] std::size_t shuffles() const {
    if (isSparse)
      return bCount / 2 * (hasWideElements ? 25 : 26);
    return isQuadPairs() ? 8 * (aCount + bCount)
                         : ((3 * aCount) + (8 * bCount)) * (a == "f64" ? 2 : 1);
  }

  bool isSparse;
  llvm::StringRef shape;
  bool isAByRows;
  bool isBByColumns;
  llvm::StringRef d, a, b, c;
  /// How many registers a thread has of each operand.
  std::size_t aCount = 0, bCount = 0, sumCount = 0;
  /// Whether the elements of A and B have 16 bits or more.
  bool hasWideElements = false;
};

void takeSyncAligned(Instruction &ins) {
  ins.requireOneOf({"sync"});
  ins.take("aligned");
}

std::vector<Argument> registersOf(Instruction &ins, std::size_t index, std::size_t count) {
  const Argument &operand = ins[index];
  std::vector<Argument> parts =
      operand.kind == Argument::Kind::Vector ? operand.parts : std::vector{operand};
  if (parts.size() != count)
    throw Refusal("its operand " + cite(operand.text) + " should have " + std::to_string(count) +
                  " registers");
  return parts;
}

Expression readFragment(Instruction &ins, std::size_t index, std::size_t count, const Type &type) {
  std::vector<Expression> values;
  for (const Argument &part : registersOf(ins, index, count))
    values.push_back(ins.read(part, type));
  return ins.registers().let(std::nullopt, "operand",
                             typedCall("fragment", {type.cxxType()}, values));
}

void writeFragment(Instruction &ins, std::size_t count, const Type &type, Expression value) {
  const Expression whole = ins.registers().let(std::nullopt, "result", std::move(value));
  for (const auto [i, part] : llvm::enumerate(registersOf(ins, 0, count)))
    ins.write(part, type, call("fragment_register", {whole, number(i)}));
}

void noteShuffles(Instruction &ins, std::size_t count, const std::string &more = "") {
  ins.emulated("with " + std::to_string(count) + " shuffles a thread" + more);
}

/// What ldmatrix and stmatrix share.
struct MatrixTransfer {
  MatrixTransfer(Instruction &ins, std::size_t addressIndex)
      : access(ins, addressIndex), matrices(ins.requireOneOf({"x1", "x2", "x4"})),
        isTransposed(ins.take("trans")) {
    takeSyncAligned(ins);
    ins.requireOneOf({"m8n8"});
    ins.takeType({"b16"});
    ins.effects().hasWeakAccess = true;
    // Each is of a 64-bit address.
    noteShuffles(ins, count() * (isTransposed ? 4 : 2));
  }

  [[nodiscard]] std::size_t count() const {
    return static_cast<std::size_t>(matrices.back() - '0');
  }

  Access access;
  llvm::StringRef matrices;
  bool isTransposed;
};

} // namespace

void lowerMma(Instruction &ins) {
  if (ins.takeAll("kind::"))
    throw Refusal("its .kind forms, with block scales or fp6 and fp4, have no lowering");
  takeSyncAligned(ins);
  const MmaForm form(ins);
  const Type &inputType = typeNamed(form.a == "f64" ? "f64" : "b32");
  const Type &sumType = typeNamed(form.d == "f32" || form.d == "f64" ? form.d : "b32");
  const Expression a = readFragment(ins, 1, form.aCount, inputType);
  const Expression b = readFragment(ins, 2, form.bCount, inputType);
  Expression sums = readFragment(ins, 3, form.sumCount, sumType);
  if (form.d == "f16")
    sums = call("widen_sums", {sums});
  std::vector<cxx::TypeName> formats{{"mma_" + form.a.str()}, {"mma_" + form.b.str()}};
  if (form.a == "b1") {
    formats.assign(2, {"mma_" + ins.requireOneOf({"and", "xor"}).str()});
    ins.requireOneOf({"popc"});
  } else if (form.a == "f64") {
    ins.take("rn");
  }
  const bool saturates = form.d == "s32" && ins.take("satfinite");
  // The products of one instruction cannot overflow by themselves, so only the last sum saturates.
  std::vector operands{a, b, saturates ? call("zeros_like", {sums}) : sums};
  Expression products;
  if (form.isQuadPairs()) {
    operands.insert(operands.end(),
                    {truth(form.isAByRows), truth(form.isBByColumns), truth(form.d == "f16")});
    products = call("mma_m8n8k4", operands);
  } else if (form.isSparse) {
    operands.insert(operands.end(), {ins.read(4, typeNamed("b32")), ins.read(5, typeNamed("u32"))});
    products = typedCall("mma_sparse", formats, operands);
  } else {
    products = typedCall("mma", formats, operands);
  }
  sums = saturates ? call("add_saturating", {sums, products}) : products;
  writeFragment(ins, form.sumCount, sumType, form.d == "f16" ? call("narrow_sums", {sums}) : sums);
  noteShuffles(ins, form.shuffles(),
               std::string(" and plain arithmetic, far more slowly than on a tensor core") +
                   (form.d == "s32" ? "" : ". Its sums can differ in their last bits"));
}

void lowerLoadMatrix(Instruction &ins) {
  const MatrixTransfer transfer(ins, 1);
  writeFragment(ins, transfer.count(), typeNamed("b32"),
                typedCall("load_matrix", {{transfer.matrices.str()}},
                          {transfer.access.pointer({"u8"}), truth(transfer.isTransposed)}));
}

void lowerStoreMatrix(Instruction &ins) {
  const MatrixTransfer transfer(ins, 0);
  ins.registers().evaluate(
      call("store_matrix", {transfer.access.pointer({"u8"}), truth(transfer.isTransposed),
                            readFragment(ins, 1, transfer.count(), typeNamed("b32"))}),
      cxx::Ordering::Barrier);
}

void lowerMoveMatrix(Instruction &ins) {
  takeSyncAligned(ins);
  ins.requireOneOf({"m8n8"});
  ins.requireOneOf({"trans"});
  ins.takeType({"b16"});
  ins.write(typeNamed("b32"), call("transpose_matrix", {ins.read(1, typeNamed("b32"))}));
  noteShuffles(ins, 2);
}

} // namespace musaport::ptx
