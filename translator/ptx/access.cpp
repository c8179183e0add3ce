#include "ptx/access.h"

#include "llvm/ADT/StringSwitch.h"

namespace musaport::ptx {

void emitFence(Instruction &ins, llvm::StringRef scope) {
  ins.registers().evaluate(call(llvm::StringSwitch<llvm::StringRef>(scope)
                                    .Case("cta", "__threadfence_block")
                                    .Case("sys", "__threadfence_system")
                                    .Default("__threadfence")),
                           cxx::Ordering::Fence);
}

Access::Access(Instruction &ins, std::size_t addressIndex, Spaces spaces)
    : order(ins.takeOneOf({"weak", "volatile", "relaxed", "acquire", "release", "acq_rel"})),
      scope(ins.takeOneOf({"cta", "cluster", "gpu", "sys"})), ins_(ins) {
  const llvm::StringRef space =
      spaces == Spaces::WithCluster
          ? ins.takeOneOf({"global", "shared", "shared::cta", "shared::cluster"})
          : ins.takeOneOf({"global", "shared", "shared::cta"});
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
  other.offset_.reset();
  other.readAddress(ins_[addressIndex]);
  return other;
}

Expression Access::pointer(const cxx::TypeName &type, unsigned further) const {
  std::vector arguments{base_};
  if (offset_)
    arguments.push_back(further == 0 ? *offset_ : *offset_ + number(further));
  else if (further != 0)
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
  const Argument &base = address.parts.front();
  Registers &registers = ins_.registers();
  if (isShared)
    base_ =
        call("__cvta_shared_to_generic",
             {ins_.read(base, integerType(false, registers.widthOf(base.text) == 64 ? 64 : 32))});
  else
    base_ = registers.readAddress(base.text);
  if (address.parts.size() == 1)
    return;
  const Argument &offset = address.parts.back();
  Instruction::require(offset.kind == Argument::Kind::Constant ||
                       registers.isImmediate(offset.text));
  offset_ = ins_.read(offset, typeNamed("s32"));
}

} // namespace musaport::ptx
