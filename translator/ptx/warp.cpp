#include "ptx/instructions.h"

#include "llvm/ADT/StringSwitch.h"

namespace musaport::ptx {
namespace {

Expression isTrue(const Expression &value) {
  return cxx::binary(value, "!=", number(0));
}

} // namespace

void lowerShuffle(Instruction &ins) {
  ins.requireOneOf({"sync"});
  const llvm::StringRef mode = ins.requireOneOf({"up", "down", "bfly", "idx"});
  const Type &word = ins.takeType({"b32"});
  const bool hasPredicate = ins[0].kind == Argument::Kind::Pair;
  const Expression mask = ins.read(4, word);
  const Expression value = ins.read(1, word);
  // Widths are explicit, because MUSA's documents disagree on the default.
  if (!hasPredicate && ins.literal(3) == (mode == "up" ? 0U : 31U)) {
    const auto function = llvm::StringSwitch<std::string>(mode)
                              .Case("idx", "__shfl")
                              .Case("bfly", "__shfl_xor")
                              .Default("__shfl_" + mode.str());
    const auto lanes = ins.literal(2);
    const Expression distance = lanes ? number(*lanes % 32) : ins.read(2, word) % number(32);
    return ins.write(word, call(function + "_sync", {mask, value, distance, number(32)}));
  }
  const Expression source =
      ins.let(typeNamed("s32"), "source",
              call("shuffle_source_" + mode, {ins.read(2, word), ins.read(3, word)}));
  ins.write(hasPredicate ? ins[0].parts[0] : ins[0], word,
            call("__shfl_sync", {mask, value, call("lane_or_own", {source}), number(32)}));
  if (hasPredicate)
    ins.write(ins[0].parts[1], typeNamed("pred"), cxx::binary(source, ">=", number(0)));
}

void lowerVote(Instruction &ins) {
  ins.requireOneOf({"sync"});
  const std::string mode = ins.requireOneOf({"all", "any", "uni", "ballot"}).str();
  const Type &type = ins.takeType({mode == "ballot" ? "b32" : "pred"});
  const std::vector arguments{ins.read(2, typeNamed("b32")), ins.read(1, typeNamed("pred"))};
  const auto vote = [&](const std::string &kind) { return call("__" + kind + "_sync", arguments); };
  if (mode == "uni")
    ins.write(type, cxx::binary(isTrue(vote("all")), "==", isTrue(vote("any"))));
  else
    ins.write(type, mode == "ballot" ? vote(mode) : isTrue(vote(mode)));
}

void lowerBarrier(Instruction &ins) {
  if (ins.take("warp")) {
    ins.requireOneOf({"sync"});
    return ins.registers().evaluate(call("__syncwarp", {ins.read(0, typeNamed("b32"))}),
                                    cxx::Ordering::Barrier);
  }
  ins.take("cta");
  // Without .aligned, the threads of a warp may reach different barrier instructions.
  const bool isAligned = ins.opcode() == "bar" || ins.take("aligned");
  const bool reduces = ins.take("red");
  if ((!reduces && !ins.take("sync")) || ins.size() != (reduces ? 3 : 1) ||
      ins.literal(reduces ? 1 : 0) != 0U)
    throw Refusal("named and partial barriers have no portable form");
  if (!isAligned)
    ins.remark("becomes a barrier that all threads of a warp must reach together");
  if (!reduces)
    return ins.registers().evaluate(call("__syncthreads"), cxx::Ordering::Barrier);
  const std::string operation = ins.requireOneOf({"popc", "and", "or"}).str();
  const Type &type = ins.takeType({operation == "popc" ? "u32" : "pred"});
  const Expression result = call("__syncthreads_" + (operation == "popc" ? "count" : operation),
                                 {ins.read(2, typeNamed("pred"))});
  ins.write(type, operation == "popc" ? result : isTrue(result));
}

void lowerActiveMask(Instruction &ins) {
  ins.write(ins.takeType({"b32"}), call("__activemask"));
}

void lowerTrap(Instruction &ins) {
  ins.registers().evaluate(call("__" + ins.opcode()), cxx::Ordering::Barrier);
}

} // namespace musaport::ptx
