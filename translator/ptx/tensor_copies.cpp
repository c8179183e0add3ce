// cp.async.bulk.tensor and cp.reduce.async.bulk.tensor, which support/tensor_copy.h emulates.

#include "ptx/access.h"
#include "ptx/instructions.h"

namespace musaport::ptx {
namespace {

/// The map and the coordinates of `[map, {x, y}]`, as the argument of a support function.
Expression readTile(Instruction &ins, std::size_t index) {
  const llvm::StringRef dimensions = ins.requireOneOf({"1d", "2d", "3d", "4d", "5d"});
  const Argument &tensor = ins[index];
  Instruction::require(tensor.kind == Argument::Kind::Tensor &&
                       tensor.parts.size() == 1 + static_cast<std::size_t>(dimensions[0] - '0'));
  std::vector arguments{cxx::typedCall("at", {{"u8"}}, {ins.readAddress(tensor.parts[0], false)})};
  for (const Argument &coordinate : llvm::drop_begin(tensor.parts))
    arguments.push_back(ins.read(coordinate, typeNamed("s32")));
  return call("tile", std::move(arguments));
}

} // namespace

void lowerTensorCopy(Instruction &ins) {
  ins.take("tile");
  ins.take("cta_group::1");
  ins.requireOneOf({"global"});
  ins.omitFromName({"tile", "cta_group_1", "mbarrier_complete_tx_bytes", "bulk_group"});
  const bool loads =
      ins.requireOneOf({"mbarrier::complete_tx::bytes", "bulk_group"}) != "bulk_group";
  const Access shared(ins, loads ? 0 : 1);
  Instruction::require(shared.isShared && !(loads && ins.has("reduce")));
  std::vector arguments{readTile(ins, loads ? 1 : 0), shared.pointer({"u8"})};
  if (loads) {
    requireOwnBarrierObjects(ins);
    ins.body().evaluate(call("mbarrier_complete_tx", {shared.inSameSpace(2).pointer({"u64"}),
                                                      call("load_tile", arguments)}));
  } else if (ins.take("reduce")) {
    const llvm::StringRef operation =
        ins.requireOneOf({"add", "min", "max", "inc", "dec", "and", "or", "xor"});
    ins.body().evaluate(cxx::typedCall("reduce_tile", {{"tile_" + operation.str()}}, arguments));
  } else {
    ins.body().evaluate(call("store_tile", arguments));
  }
  ins.emulated("with plain accesses by this one thread, so it no longer overlaps other work. "
               "MUSA's own feature is TME, the tensor memory engine of mp_31");
}

} // namespace musaport::ptx
