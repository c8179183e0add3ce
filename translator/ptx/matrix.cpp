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
  /// Its .kind, if it has one. Those that start with `mx` scale each block of k.
  llvm::StringRef kind;
};

constexpr llvm::StringLiteral byteFormats = "e4m3 e5m2 e3m2 e2m3 e2m1";

constexpr std::array mmaFamilies{
    MmaFamily{"f16", 2, "m8n8k4 m16n8k8 m16n8k16", "m16n8k16 m16n8k32", "f16 f32"},
    MmaFamily{"bf16", 2, "m16n8k8 m16n8k16", "m16n8k16 m16n8k32", "f32"},
    MmaFamily{"tf32", 1, "m16n8k4 m16n8k8", "m16n8k8 m16n8k16", "f32"},
    MmaFamily{"f64", 1, "m8n8k4 m16n8k4 m16n8k8 m16n8k16", "", "f64"},
    MmaFamily{"e4m3 e5m2", 4, "m16n8k16 m16n8k32", "m16n8k64", "f16 f32"},
    MmaFamily{byteFormats, 4, "m16n8k32", "", "f16 f32", "f8f6f4"},
    MmaFamily{byteFormats, 4, "m16n8k32", "", "f32", "mxf8f6f4"},
    MmaFamily{"e2m1", 8, "m16n8k64", "", "f32", "mxf4"},
    MmaFamily{"e2m1", 8, "m16n8k64", "", "f32", "mxf4nvf4"},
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
        kind(ins.takeStartingWith("kind::").split("::").second),
        shape(ins.takeOneOf({"m8n8k4", "m8n8k16", "m8n8k32", "m8n8k128", "m16n8k4", "m16n8k8",
                             "m16n8k16", "m16n8k32", "m16n8k64", "m16n8k128", "m16n8k256"})),
        isAByRows(ins.requireOneOf({"row", "col"}) == "row"),
        isBByColumns(ins.requireOneOf({"row", "col"}) == "col") {
    for (llvm::StringRef *format : {&d, &a, &b, &c})
      *format = ins.requireOneOf({"f16", "bf16", "tf32", "f32", "f64", "e4m3", "e5m2", "e3m2",
                                  "e2m3", "e2m1", "s8", "u8", "s4", "u4", "b1", "s32"});
    const auto *family = llvm::find_if(mmaFamilies, [&](const MmaFamily &each) {
      return isAmong(a, each.formats) && isAmong(b, each.formats) &&
             isAmong(shape, isSparse ? each.sparseShapes : each.shapes) && isAmong(d, each.sums) &&
             c == d && kind == each.kind;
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
  /// As the support headers name it. Beside wider formats, an fp4 number has a byte to itself.
  [[nodiscard]] cxx::TypeName formatOf(llvm::StringRef operand) const {
    return {"mma_" + operand.str() + (operand == "e2m1" && kind.contains("f8") ? "_byte" : "")};
  }
  /// In 32-bit words, for each thread.
  [[nodiscard]] std::size_t shuffles() const {
    if (isSparse)
      return bCount / 2 * (hasWideElements ? 25 : 26);
    return isQuadPairs() ? 8 * (aCount + bCount)
                         : ((3 * aCount) + (8 * bCount)) * (a == "f64" ? 2 : 1);
  }

  bool isSparse;
  llvm::StringRef kind;
  llvm::StringRef shape;
  bool isAByRows;
  bool isBByColumns;
  llvm::StringRef d, a, b, c;
  /// How many registers a thread has of each operand.
  std::size_t aCount = 0, bCount = 0, sumCount = 0;
  /// Whether the elements of A and B have 16 bits or more.
  bool hasWideElements = false;
};

Expression readFragment(Instruction &ins, std::size_t index, std::size_t count, const Type &type) {
  std::vector<Expression> values;
  for (const Argument &part : registersOf(ins, index, count))
    values.push_back(ins.read(part, type));
  return ins.body().let(std::nullopt, "operand", typedCall("fragment", {type.cxxType()}, values));
}

void writeFragment(Instruction &ins, std::size_t count, const Type &type, Expression value) {
  const Expression whole = ins.body().let(std::nullopt, "result", std::move(value));
  for (const auto [i, part] : llvm::enumerate(registersOf(ins, 0, count)))
    ins.write(part, type, call("fragment_register", {whole, number(i)}));
}

void noteShuffles(Instruction &ins, std::size_t count, const std::string &more = "") {
  ins.emulated("with " + std::to_string(count) + " shuffles a thread" + more);
}

/// The further modifiers and operands of a block-scaled mma.
struct BlockScales {
  BlockScales(Instruction &ins, llvm::StringRef kind) {
    ins.requireOneOf({"block_scale"});
    const llvm::StringRef vector =
        ins.takeOneOf({"scale_vec::1X", "scale_vec::2X", "scale_vec::4X"});
    blocks = vector.empty() ? (kind == "mxf8f6f4" ? 1 : 2)
                            : static_cast<unsigned>(vector.drop_back().back() - '0');
    const llvm::StringRef scale = ins.requireOneOf({"ue8m0", "ue4m3"});
    Instruction::require(kind == "mxf4nvf4"
                             ? !vector.empty() && blocks > 1
                             : scale == "ue8m0" && blocks == (kind == "mxf4" ? 2 : 1));
    format = {"mma_" + scale.str()};
    arguments.push_back(number(blocks));
    // Each of A and B has a register of scales, and then which byte and which thread count.
    for (const std::size_t first : {4U, 6U}) {
      std::vector parts{ins.read(registersOf(ins, first, 1)[0], typeNamed("b32"))};
      for (const Argument &selector : registersOf(ins, first + 1, 2))
        parts.push_back(ins.read(selector, typeNamed("u16")));
      arguments.push_back(call("scales", parts));
    }
  }

  unsigned blocks = 1;
  cxx::TypeName format;
  std::vector<Expression> arguments;
};

/// What ldmatrix and stmatrix share.
struct MatrixTransfer {
  MatrixTransfer(Instruction &ins, std::size_t addressIndex)
      : access(ins, addressIndex), matrices(ins.requireOneOf({"x1", "x2", "x4"})),
        isTransposed(ins.take("trans")) {
    takeSyncAligned(ins);
    ins.requireOneOf({"m8n8"});
    ins.omitFromName({"m8n8", "b16"});
    ins.takeType({"b16"});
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

void takeSyncAligned(Instruction &ins) {
  ins.requireOneOf({"sync"});
  ins.take("aligned");
  ins.omitFromName({"sync", "aligned"});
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

void lowerMma(Instruction &ins) {
  takeSyncAligned(ins);
  const MmaForm form(ins);
  if (!form.isQuadPairs())
    ins.omitFromName({"row", "col"});
  ins.mayAccumulateInPlace(3);
  const Type &inputType = typeNamed(form.a == "f64" ? "f64" : "b32");
  const Type &sumType = typeNamed(form.d == "f32" || form.d == "f64" ? form.d : "b32");
  const Expression a = readFragment(ins, 1, form.aCount, inputType);
  const Expression b = readFragment(ins, 2, form.bCount, inputType);
  Expression sums = readFragment(ins, 3, form.sumCount, sumType);
  if (form.d == "f16")
    sums = call("widen_sums", {sums});
  std::vector<cxx::TypeName> formats{form.formatOf(form.a), form.formatOf(form.b)};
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
  std::size_t shuffles = form.shuffles();
  if (form.kind.starts_with("mx")) {
    const BlockScales scales(ins, form.kind);
    formats.push_back(scales.format);
    llvm::append_range(operands, scales.arguments);
    products = typedCall("mma_scaled", formats, operands);
    shuffles = (shuffles * scales.blocks) + 4;
  } else if (form.isQuadPairs()) {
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
  noteShuffles(ins, shuffles,
               std::string(" and plain arithmetic, far more slowly than on a tensor core") +
                   (form.d == "s32" ? "" : ". Its sums can differ in their last bits") +
                   (form.kind.empty() ? ""
                                      : ". MUSA's own unit, SQMMA, takes fp8, and is not known to "
                                        "take fp6, fp4 or scales"));
}

void lowerLoadMatrix(Instruction &ins) {
  const MatrixTransfer transfer(ins, 1);
  writeFragment(ins, transfer.count(), typeNamed("b32"),
                typedCall("load_matrix", {{transfer.matrices.str()}},
                          {transfer.access.pointer({"u8"}), truth(transfer.isTransposed)}));
}

void lowerStoreMatrix(Instruction &ins) {
  const MatrixTransfer transfer(ins, 0);
  ins.body().evaluate(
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
