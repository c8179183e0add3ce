// Barriers. Those for a whole block are __syncthreads. Named ones and mbarrier objects become
// counters in shared memory: see named_barriers.h and mbarrier.h in support/.

#include "base/finding.h"
#include "ptx/access.h"
#include "ptx/instructions.h"

namespace musaport::ptx {
namespace {

constexpr llvm::StringLiteral spinning =
    "Waiting threads spin, which relies on other warps making progress meanwhile";

void noteNamedBarrier(Instruction &ins) {
  ins.emulated("with a counter in shared memory, which each kernel that may reach it now clears "
               "first. " +
               spinning.str());
}

/// The operands of `bar` and `barrier`: a number, and perhaps a count of threads.
struct BarrierOperands {
  BarrierOperands(Instruction &ins, std::size_t first, bool isCounted)
      : id(ins.read(first, typeNamed("u32"))),
        threads(isCounted ? ins.read(first + 1, typeNamed("u32")) : call("block_threads")),
        mayMeetArrivals(ins.literal(first) == 0U ? ins.tree().arrivesAtBarrierZero
                                                 : ins.tree().arrivesAtBarriers),
        dependsOnId(mayMeetArrivals && !ins.literal(first) && !ins.tree().arrivesAtBarrierZero),
        // Only a thread that arrives and goes on needs to know which barrier the block waits at.
        isSyncThreads(!isCounted && !mayMeetArrivals) {
    if (mayMeetArrivals)
      ins.nameVariant(dependsOnId ? "with_arrivals_unless_0" : "with_arrivals");
  }

  Expression id;
  Expression threads;
  bool mayMeetArrivals;
  /// Where nothing arrives at barrier 0, that one is still __syncthreads.
  bool dependsOnId;
  bool isSyncThreads;
};

/// Waits, and gives the number of threads whose `vote` holds.
Expression waitAtNamedBarrier(Instruction &ins, const BarrierOperands &barrier,
                              std::optional<Expression> vote) {
  noteNamedBarrier(ins);
  std::vector arguments{barrier.id, barrier.threads,
                        barrier.dependsOnId ? cxx::binary(barrier.id, "!=", number(0))
                                            : truth(barrier.mayMeetArrivals)};
  if (vote)
    arguments.push_back(*vote);
  return call(vote ? "barrier_count" : "barrier_sync", std::move(arguments));
}

void lowerReducingBarrier(Instruction &ins, const BarrierOperands &barrier) {
  const std::string operation = ins.requireOneOf({"popc", "and", "or"}).str();
  const Type &type = ins.takeType({operation == "popc" ? "u32" : "pred"});
  const Expression vote = ins.read(ins.size() - 1, typeNamed("pred"));
  ins.accessesMemory();
  if (barrier.isSyncThreads) {
    const Expression result =
        call("__syncthreads_" + (operation == "popc" ? "count" : operation), {vote});
    return ins.write(type, operation == "popc" ? result : isTrue(result));
  }
  const Expression count = waitAtNamedBarrier(ins, barrier, operation == "and" ? !vote : vote);
  ins.write(type, operation == "popc"
                      ? count
                      : cxx::binary(count, operation == "and" ? "==" : "!=", number(0)));
}

void lowerClusterBarrier(Instruction &ins) {
  const llvm::StringRef step = ins.requireOneOf({"arrive", "wait"});
  ins.takeOneOf({"release", "relaxed", "acquire"});
  ins.body().evaluate(call("barrier_cluster_" + step), cxx::Ordering::Barrier);
  ins.emulated(forClustersOfOne.str());
}

Expression barrierObject(Instruction &ins, std::size_t index) {
  return Access(ins, index).pointer({"u64"});
}

void lowerArrival(Instruction &ins, bool drops) {
  const Type &word = typeNamed("u32");
  const bool expectsBytes = ins.take("expect_tx");
  ins.take("noComplete");
  const Expression object = barrierObject(ins, 1);
  const Expression given = ins.size() > 2 || expectsBytes ? ins.read(2, word) : literal("1u");
  ins.write(typeNamed("b64"),
            call("mbarrier_arrive", {object, expectsBytes ? literal("1u") : given,
                                     expectsBytes ? given : literal("0u"), truth(drops)}));
}

void lowerTestOfPhase(Instruction &ins) {
  const Type &word = typeNamed("u32");
  const Expression object = barrierObject(ins, 1);
  const Expression parity = ins.take("parity")
                                ? ins.read(2, word)
                                : call("mbarrier_parity", {ins.read(2, typeNamed("b64"))});
  // try_wait may give up at any time, so its time limit changes no result.
  if (ins.size() > 3)
    ins.read(3, word);
  ins.write(typeNamed("pred"), call("mbarrier_has_completed", {object, parity}));
}

} // namespace

void lowerBarrier(Instruction &ins) {
  if (ins.take("warp")) {
    ins.requireOneOf({"sync"});
    return ins.body().evaluate(call("__syncwarp", {ins.read(0, typeNamed("b32"))}),
                               cxx::Ordering::Barrier);
  }
  ins.take("cta");
  ins.omitFromName({"cta", "aligned"});
  // Without .aligned, the threads of a warp may reach different barrier instructions.
  if (ins.opcode() != "bar" && !ins.take("aligned"))
    ins.remark("becomes a barrier that all threads of a warp must reach together");
  if (ins.take("cluster"))
    return lowerClusterBarrier(ins);
  if (ins.take("arrive")) {
    noteNamedBarrier(ins);
    const Type &word = typeNamed("u32");
    return ins.body().evaluate(call("barrier_arrive", {ins.read(0, word), ins.read(1, word)}),
                               cxx::Ordering::Barrier);
  }
  const llvm::StringRef kind = ins.requireOneOf({"sync", "red"});
  if (kind == "red")
    return lowerReducingBarrier(ins, BarrierOperands(ins, 1, ins.size() > 3));
  const BarrierOperands barrier(ins, 0, ins.size() > 1);
  ins.body().evaluate(barrier.isSyncThreads ? call("__syncthreads")
                                            : waitAtNamedBarrier(ins, barrier, std::nullopt),
                      cxx::Ordering::Barrier);
}

void requireOwnBarrierObjects(Instruction &ins) {
  if (!ins.tree().toolkitBarrier.empty())
    throw Refusal("the inputs also use " + cite(ins.tree().toolkitBarrier) +
                  ", whose barrier objects an emulation cannot share");
}

void lowerMemoryBarrier(Instruction &ins) {
  requireOwnBarrierObjects(ins);
  const llvm::StringRef operation =
      ins.requireOneOf({"init", "inval", "expect_tx", "complete_tx", "test_wait", "try_wait",
                        "pending_count", "arrive", "arrive_drop"});
  ins.takeType({"b64"});
  const Type &word = typeNamed("u32");
  if (operation.starts_with("arrive")) {
    lowerArrival(ins, operation == "arrive_drop");
  } else if (operation.ends_with("_wait")) {
    lowerTestOfPhase(ins);
  } else if (operation == "pending_count") {
    ins.write(word, call("mbarrier_pending_count", {ins.read(1, typeNamed("b64"))}));
  } else if (operation == "inval") {
    barrierObject(ins, 0);
  } else {
    const Expression object = barrierObject(ins, 0);
    ins.body().evaluate(call("mbarrier_" + operation, {object, ins.read(1, word)}));
  }
  ins.emulated("with atomic operations on shared memory. " + spinning.str());
}

} // namespace musaport::ptx
