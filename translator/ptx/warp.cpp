#include "ptx/instructions.h"

#include "llvm/ADT/StringSwitch.h"

namespace musaport::ptx {
namespace {

/// The lanes that take part. The forms without .sync have no mask, and take those that are active.
Expression takeMask(Instruction &ins, std::size_t index) {
  const Type &word = typeNamed("b32");
  return ins.take("sync") ? ins.read(index, word) : ins.let(word, "active", call("__activemask"));
}

/// Writes `d` or `d|p`.
void writeWithPredicate(Instruction &ins, const Expression &value, const Expression &predicate) {
  const bool hasPredicate = ins[0].kind == Argument::Kind::Pair;
  ins.write(hasPredicate ? ins[0].parts[0] : ins[0], typeNamed("b32"), value);
  if (hasPredicate)
    ins.write(ins[0].parts[1], typeNamed("pred"), predicate);
}

} // namespace

void lowerShuffle(Instruction &ins) {
  const llvm::StringRef mode = ins.requireOneOf({"up", "down", "bfly", "idx"});
  const Type &word = ins.takeType({"b32"});
  const bool hasPredicate = ins[0].kind == Argument::Kind::Pair;
  const Expression mask = takeMask(ins, 4);
  const Expression value = ins.read(1, word);
  // Widths are explicit, because MUSA's documents disagree on the default.
  if (!hasPredicate && ins.literal(3) == (mode == "up" ? 0U : 31U)) {
    const auto function = llvm::StringSwitch<std::string>(mode)
                              .Case("idx", "__shfl")
                              .Case("bfly", "__shfl_xor")
                              .Default("__shfl_" + mode.str());
    ins.nameVariant("whole_warp");
    const Expression distance = ins.read(2, word) % number(32);
    return ins.write(word, call(function + "_sync", {mask, value, distance, number(32)}));
  }
  const Expression source =
      ins.let(typeNamed("s32"), "source",
              call("shuffle_source_" + mode, {ins.read(2, word), ins.read(3, word)}));
  writeWithPredicate(ins,
                     call("__shfl_sync", {mask, value, call("lane_or_own", {source}), number(32)}),
                     cxx::binary(source, ">=", number(0)));
}

void lowerVote(Instruction &ins) {
  const std::string mode = ins.requireOneOf({"all", "any", "uni", "ballot"}).str();
  const Type &type = ins.takeType({mode == "ballot" ? "b32" : "pred"});
  const std::vector arguments{takeMask(ins, 2), ins.read(1, typeNamed("pred"))};
  const auto vote = [&](const std::string &kind) { return call("__" + kind + "_sync", arguments); };
  if (mode == "uni")
    ins.write(type, cxx::binary(isTrue(vote("all")), "==", isTrue(vote("any"))));
  else
    ins.write(type, mode == "ballot" ? vote(mode) : isTrue(vote(mode)));
}

void lowerReduce(Instruction &ins) {
  ins.requireOneOf({"sync"});
  const std::string operation = ins.requireOneOf({"add", "min", "max", "and", "or", "xor"}).str();
  const bool isOrder = operation == "min" || operation == "max";
  const Type &type = isOrder              ? ins.takeType({"u32", "s32", "f32"})
                     : operation == "add" ? ins.takeType({"u32", "s32"})
                                          : ins.takeType({"b32"});
  const Expression mask = ins.read(2, typeNamed("b32"));
  const Expression value = ins.read(1, type);
  if (type.isInteger())
    return ins.write(type, call("__reduce_" + operation + "_sync", {mask, value}));
  ins.write(type, call("reduce_floats", {mask, value, truth(operation == "max"),
                                         truth(ins.take("abs")), truth(ins.take("NaN"))}));
}

void lowerMatch(Instruction &ins) {
  ins.requireOneOf({"sync"});
  const bool isAll = ins.requireOneOf({"any", "all"}) == "all";
  const Expression value = ins.read(1, ins.takeType({"b32", "b64"}));
  const Expression lanes =
      ins.let(typeNamed("b32"), "lanes",
              call(isAll ? "match_all" : "match_any", {ins.read(2, typeNamed("b32")), value}));
  Instruction::require(isAll || ins[0].kind != Argument::Kind::Pair);
  writeWithPredicate(ins, lanes, isTrue(lanes));
  ins.emulated(isAll ? "with a shuffle and two votes"
                     : "with a shuffle and a vote for each value that the lanes have");
}

void lowerElect(Instruction &ins) {
  ins.requireOneOf({"sync"});
  Instruction::require(ins[0].kind == Argument::Kind::Pair);
  // ptxas makes faster code of what one elected lane does.
  ins.effects().keepsAsmOnNvidia = true;
  const Type &word = typeNamed("b32");
  const Expression leader = ins.let(word, "leader", call("first_lane", {ins.read(1, word)}));
  writeWithPredicate(ins, leader, cxx::binary(leader, "==", call("lane_id")));
}

void lowerActiveMask(Instruction &ins) {
  ins.write(ins.takeType({"b32"}), call("__activemask"));
}

void lowerTrap(Instruction &ins) {
  ins.body().evaluate(call("__" + ins.opcode()), cxx::Ordering::Barrier);
}

void lowerExit(Instruction &ins) {
  ins.body().evaluate(call("exit_thread"), cxx::Ordering::Barrier);
}

} // namespace musaport::ptx
