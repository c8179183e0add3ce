#include "ptx/access.h"

#include "llvm/ADT/StringSwitch.h"

namespace musaport::ptx {

void emitFence(Instruction &ins, llvm::StringRef scope) {
  ins.body().evaluate(call(llvm::StringSwitch<llvm::StringRef>(scope)
                               .Case("cta", "__threadfence_block")
                               .Case("sys", "__threadfence_system")
                               .Default("__threadfence")),
                      cxx::Ordering::Fence);
}

Access::Access(Instruction &ins, std::size_t addressIndex)
    : order(ins.takeOneOf({"weak", "volatile", "relaxed", "acquire", "release", "acq_rel"})),
      scope(ins.takeOneOf({"cta", "cluster", "gpu", "sys"})), ins_(ins) {
  // A cluster has one block, so its shared memory is that block's.
  const llvm::StringRef space =
      ins.takeOneOf({"global", "shared", "shared::cta", "shared::cluster"});
  if (space == "shared::cluster" && llvm::is_contained({"ld", "st", "atom", "red"}, ins.opcode()))
    ins.emulated(forClustersOfOne.str());
  ins.accessesMemory();
  isShared = space.starts_with("shared");
  // Hints about eviction and prefetching change no value.
  if (ins.take("L2::cache_hint"))
    ins.read(ins.size() - 1, typeNamed("b64"));
  ins.takeAll("L1::");
  ins.takeAll("L2::");
  readAddress(ins[addressIndex]);
}

Access Access::inSameSpace(std::size_t addressIndex) const {
  Access other = *this;
  other.readAddress(ins_[addressIndex]);
  return other;
}

Expression Access::pointer(const cxx::TypeName &type, unsigned further) const {
  std::vector arguments{base_};
  if (further != 0)
    arguments.push_back(number(further));
  return cxx::typedCall("at", {type}, arguments);
}

void Access::fenceBefore() const {
  if (order == "release" || order == "acq_rel")
    emitFence(ins_, scope);
}

void Access::fenceAfter() const {
  if (order == "acquire" || order == "acq_rel")
    emitFence(ins_, scope);
}

void Access::readAddress(const Argument &address) {
  Instruction::require(address.kind == Argument::Kind::Address);
  base_ = ins_.readAddress(address, isShared);
  if (isShared)
    base_ = call("__cvta_shared_to_generic", {call("unsigned_bits", {base_})});
}

} // namespace musaport::ptx
