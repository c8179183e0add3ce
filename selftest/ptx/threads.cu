// Barriers, warp-wide instructions and the copies that signal barriers. The expected values follow
// from the ISA's text. Data passes between warps, so a barrier that does not hold gives stale
// values.

#include "self_check.h"

#include <initializer_list>

constexpr int rounds = 70;

__device__ unsigned item(unsigned round, unsigned index) {
  return noise(4096 * round + index) + blockIdx.x;
}

__device__ unsigned inShared(const void *pointer) {
  return unsigned(__cvta_generic_to_shared(pointer));
}

template <int Threads>
__device__ void meet(int barrier) {
  asm volatile("bar.sync %0, %1;" ::"r"(barrier), "n"(Threads) : "memory");
}

/// Each pair of warps swaps values, at a barrier of its own and for another number of rounds. The
/// block has 176 threads, so the last warp is only half there.
__global__ void pairs() {
  __shared__ unsigned slots[176];
  const unsigned pair = threadIdx.x / 64;
  const unsigned other =
      threadIdx.x / 32 % 2 == 0 ? 64 * pair + 32 + threadIdx.x % 16 : threadIdx.x - 32;
  for (unsigned round = 0; round < rounds / (pair + 1); ++round) {
    slots[threadIdx.x] = item(round, threadIdx.x);
    meet<64>(int(13 + pair));
    EXPECT(slots[other] == item(round, other));
    meet<64>(int(13 + pair));
  }
}

/// The last warp produces, and the two before it consume.
__global__ void producerAndConsumers() {
  __shared__ unsigned slots[32];
  const unsigned lane = threadIdx.x % 32;
  for (unsigned round = 0; round < rounds; ++round) {
    if (threadIdx.x >= 64) {
      slots[lane] = item(round, lane);
      asm volatile("bar.arrive 0, 96;" ::: "memory");
#ifdef AS_WRITTEN // A card stops where only some of a barrier's warps give a count.
      asm volatile("barrier.sync 1, 96;" ::: "memory");
#else
      asm volatile("barrier.sync 1;" ::: "memory");
#endif
    } else {
      asm volatile("barrier.cta.sync.aligned 0, 96;" ::: "memory");
      EXPECT(slots[31 - lane] == item(round, 31 - lane));
      asm volatile("barrier.arrive 1, 96;" ::: "memory");
    }
  }
}

__global__ void votesOfHalves() {
  const unsigned half = threadIdx.x / 64;
  for (const unsigned limit : {0U, 1U, 40U, 64U}) {
    unsigned count = 0, all = 0, any = 0, others = 0;
    asm volatile("{ .reg .pred p, q; setp.lt.u32 p, %4, %5;\n"
                 "  bar.red.popc.u32 %0, %6, 64, p;\n"
                 "  bar.red.and.pred q, %6, 64, p; selp.u32 %1, 1, 0, q;\n"
                 "  bar.red.or.pred q, %6, 64, p; selp.u32 %2, 1, 0, q;\n"
                 "  bar.red.popc.u32 %3, 7, !p; }"
                 : "=r"(count), "=r"(all), "=r"(any), "=r"(others)
                 : "r"(threadIdx.x % 64), "r"(limit >> half), "r"(1 + half));
    EXPECT(count == limit >> half && all == (count == 64) && any == (count != 0));
    EXPECT(others == 128 - limit - limit / 2);
  }
}

struct MemoryBarrier {
  __device__ void start(unsigned count) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(inShared(this)), "r"(count));
    asm volatile("fence.mbarrier_init.release.cluster; fence.proxy.async.shared::cta;");
  }
  __device__ unsigned long long arrive() {
    unsigned long long state = 0;
    asm volatile("mbarrier.arrive.b64 %0, [%1];" : "=l"(state) : "l"(this) : "memory");
    return state;
  }
  __device__ void wait(unsigned parity) {
    asm volatile(
        "{ .reg .pred isOver;\n"
        "WAIT: mbarrier.try_wait.parity.acquire.cta.shared::cta.b64 isOver, [%0], %1, 1000;\n"
        "  @isOver bra OVER; bra WAIT;\n"
        "OVER: }" ::"r"(inShared(this)),
        "r"(parity)
        : "memory");
  }
  __device__ bool isOver(unsigned long long state) {
    unsigned result = 0;
    asm volatile(
        "{ .reg .pred p; mbarrier.test_wait.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
        : "=r"(result)
        : "r"(inShared(this)), "l"(state)
        : "memory");
    return result != 0;
  }

  unsigned long long word;
};

/// One thread takes a barrier through its phases.
__global__ void phases() {
  __shared__ MemoryBarrier barrier;
  const unsigned place = inShared(&barrier);
  barrier.start(5);
  // The phase before the first counts as over.
  barrier.wait(1);
  unsigned long long state = 0;
  unsigned pending = 0;
  asm volatile(
      "mbarrier.arrive.noComplete.shared.b64 %0, [%2], 2; mbarrier.pending_count.b64 %1, %0;"
      : "=l"(state), "=r"(pending)
      : "r"(place));
  EXPECT(pending == 5 && !barrier.isOver(state));
  asm volatile("mbarrier.arrive_drop.shared.b64 _, [%0], 2;" ::"r"(place));
  EXPECT(!barrier.isOver(state));
  barrier.arrive();
  EXPECT(barrier.isOver(state));

  // Three arrivals are left, and this phase also waits for bytes.
  state = barrier.arrive();
  asm volatile("mbarrier.expect_tx.relaxed.cta.shared.b64 [%0], 100;" ::"r"(place));
  asm volatile("mbarrier.arrive.expect_tx.release.cta.shared.b64 _, [%0], 28;" ::"r"(place));
  barrier.arrive();
  asm volatile("mbarrier.complete_tx.relaxed.cta.shared.b64 [%0], 127;" ::"r"(place));
  EXPECT(!barrier.isOver(state));
  asm volatile("mbarrier.complete_tx.relaxed.cta.shared.b64 [%0], 1;" ::"r"(place));
  EXPECT(barrier.isOver(state));
  asm volatile("mbarrier.inval.shared.b64 [%0];" ::"r"(place));
}

__device__ __align__(16) unsigned source[3][rounds][64];
__device__ __align__(16) unsigned target[3][64];

__device__ void fillSource() {
  for (unsigned i = threadIdx.x; i < rounds * 64; i += blockDim.x)
    source[blockIdx.x][i / 64][i % 64] = item(i / 64, i % 64);
  asm volatile("fence.proxy.async;" ::: "memory");
}

__device__ bool isElected() {
  unsigned result = 0;
  asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p; }"
               : "=r"(result));
  return result != 0;
}

/// The last warp copies into two stages, which the others read.
__global__ void bulkPipeline() {
  __shared__ __align__(16) unsigned stages[2][64];
  __shared__ MemoryBarrier full[2], empty[2];
  fillSource();
  if (threadIdx.x < 2) {
    full[threadIdx.x].start(1);
    empty[threadIdx.x].start(64);
  }
  __syncthreads();
  const bool produces = threadIdx.x >= 64 && isElected();
  for (unsigned round = 0; round < rounds; ++round) {
    const unsigned stage = round % 2;
    if (produces) {
      empty[stage].wait(round / 2 % 2 ^ 1);
      asm volatile("cp.async.bulk.prefetch.L2.global [%1], 256;\n"
                   "mbarrier.arrive.expect_tx.shared.b64 _, [%2], 256;\n"
                   "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], "
                   "64, [%2];\n"
                   "cp.async.bulk.shared::cta.global.mbarrier::complete_tx::bytes [%0+64], "
                   "[%1+64], 192, [%2];" ::"r"(inShared(stages[stage])),
                   "l"(source[blockIdx.x][round]), "r"(inShared(full + stage))
                   : "memory");
    } else if (threadIdx.x < 64) {
      full[stage].wait(round / 2 % 2);
      EXPECT(stages[stage][threadIdx.x] == item(round, threadIdx.x));
      empty[stage].arrive();
    }
  }
  if (threadIdx.x == 0)
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 240;\n"
                 "cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0; "
                 "cp.async.bulk.wait_group 0;" ::"l"(target[blockIdx.x]),
                 "r"(inShared(stages[1]))
                 : "memory");
  __syncthreads();
  if (threadIdx.x < 64)
    EXPECT(target[blockIdx.x][threadIdx.x] ==
           (threadIdx.x < 60 ? item(rounds - 1, threadIdx.x) : 0));
}

/// Joins 16 bytes of `given` into 16 bytes of `old`. The element after them must stay.
#define EXPECT_JOINED(Element, form, old, given, wanted)                                           \
  {                                                                                                \
    typedef Element Type;                                                                          \
    Type *const to = reinterpret_cast<Type *>(target[blockIdx.x]);                                 \
    Type *const from = reinterpret_cast<Type *>(box);                                              \
    const unsigned count = 16 / sizeof(Type);                                                      \
    for (unsigned i = 0; i <= count; ++i) {                                                        \
      to[i] = old;                                                                                 \
      from[i] = given;                                                                             \
    }                                                                                              \
    asm volatile("fence.proxy.async;\n"                                                            \
                 "cp.reduce.async.bulk.global.shared::cta.bulk_group." form " [%0], [%1], 16;\n"   \
                 "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::"l"(to),              \
                 "r"(inShared(box))                                                                \
                 : "memory");                                                                      \
    EXPECT(to[0] == Type(wanted) && to[count - 1] == Type(wanted) && to[count] == Type(old));      \
  }

__global__ void bulkReductions() {
  __shared__ __align__(16) unsigned long long box[4];
  __shared__ __align__(16) unsigned sums[4];
  __shared__ MemoryBarrier barrier;
  if (threadIdx.x != 0)
    return;
  EXPECT_JOINED(float, "add.f32", 1.5f, 2.0f, 3.5f)
  // Two subnormal numbers, which fp32 flushes and fp16 keeps.
  EXPECT_JOINED(unsigned, "add.f32", 3, 4, 0)
  EXPECT_JOINED(unsigned short, "add.noftz.f16", 3, 4, 7)
  // 1 + 2 = 3, and the lesser of 1 and -2.
  EXPECT_JOINED(unsigned short, "add.noftz.bf16", 0x3F80, 0x4000, 0x4040)
  EXPECT_JOINED(unsigned short, "min.f16", 0x3C00, 0xC000, 0xC000)
  EXPECT_JOINED(double, "add.f64", 1.0, 0x1p-40, 1 + 0x1p-40)
  EXPECT_JOINED(int, "min.s32", 1, -2, -2)
  EXPECT_JOINED(unsigned, "max.u32", 1, ~0u, ~0u)
  EXPECT_JOINED(unsigned, "inc.u32", 5, 5, 0)
  EXPECT_JOINED(unsigned, "dec.u32", 0, 5, 5)
  EXPECT_JOINED(long long, "max.s64", -1, 1, 1)
  EXPECT_JOINED(unsigned long long, "add.u64", 0xFFFFFFFF, 1, 1ull << 32)
  EXPECT_JOINED(unsigned, "and.b32", 6, 3, 2)
  EXPECT_JOINED(unsigned, "or.b32", 6, 3, 7)
  EXPECT_JOINED(unsigned long long, "xor.b64", 6, 3, 5)

  for (unsigned i = 0; i < 4; ++i) {
    sums[i] = i;
    reinterpret_cast<unsigned *>(box)[i] = 10;
  }
  barrier.start(1);
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%2], 16;\n"
               "cp.reduce.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes"
               ".add.u32 [%0], [%1], 16, [%2];" ::"r"(inShared(sums)),
               "r"(inShared(box)), "r"(inShared(&barrier))
               : "memory");
  barrier.wait(0);
  EXPECT(sums[0] == 10 && sums[3] == 13);
}

__global__ void copiesThatArrive() {
  __shared__ unsigned slots[2][64];
  __shared__ MemoryBarrier barrier;
  fillSource();
  if (threadIdx.x == 0)
    barrier.start(64);
  __syncthreads();
  for (unsigned round = 0; round < 2; ++round) {
    asm volatile(
        "cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(inShared(&slots[round][threadIdx.x])),
        "l"(&source[blockIdx.x][round][threadIdx.x])
        : "memory");
    if (round == 0) {
      asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(inShared(&barrier)));
    } else {
      asm volatile("cp.async.mbarrier.arrive.b64 [%0];" ::"l"(&barrier));
      barrier.arrive();
    }
    barrier.wait(round);
    EXPECT(slots[round][63 - threadIdx.x] == item(round, 63 - threadIdx.x));
  }
}

/// The odd lanes and the even ones work apart.
__global__ void warpWide() {
  const unsigned lane = threadIdx.x % 32;
  const unsigned mask = 0x55555555U << lane % 2;
  const auto valueOf = [](unsigned other) { return item(threadIdx.x / 32, other); };
  const auto keyOf = [&](unsigned other) { return (unsigned long long)(valueOf(other) % 3) << 40; };
  unsigned expected[]{0, ~0U, 0, 0x7FFFFFFF, 0x80000000, ~0U, 0, 0, 0};
  for (unsigned other = lane % 2; other < 32; other += 2) {
    const unsigned value = valueOf(other);
    expected[0] += value;
    expected[1] = min(expected[1], value);
    expected[2] = max(expected[2], value);
    expected[3] = unsigned(min(int(expected[3]), int(value)));
    expected[4] = unsigned(max(int(expected[4]), int(value)));
    expected[5] &= value | 0x0F0F;
    expected[6] |= value & 0x1001;
    expected[7] ^= value;
    expected[8] |= unsigned(keyOf(other) == keyOf(lane)) << other;
  }
  unsigned got[9];
  const unsigned own = valueOf(lane);
  asm volatile("redux.sync.add.s32 %0, %5, %6; redux.sync.min.u32 %1, %5, %6;\n"
               "redux.sync.max.u32 %2, %5, %6; redux.sync.min.s32 %3, %5, %6;\n"
               "redux.sync.max.s32 %4, %5, %6;"
               : "=&r"(got[0]), "=&r"(got[1]), "=&r"(got[2]), "=&r"(got[3]), "=&r"(got[4])
               : "r"(own), "r"(mask));
  asm volatile("redux.sync.and.b32 %0, %1, %2;" : "=r"(got[5]) : "r"(own | 0x0F0F), "r"(mask));
  asm volatile("redux.sync.or.b32 %0, %1, %2;" : "=r"(got[6]) : "r"(own & 0x1001), "r"(mask));
  asm volatile("redux.sync.xor.b32 %0, %1, %2;" : "=r"(got[7]) : "r"(own), "r"(mask));
  asm volatile("match.any.sync.b64 %0, %1, %2;" : "=r"(got[8]) : "l"(keyOf(lane)), "r"(mask));
  for (int i = 0; i < 9; ++i)
    EXPECT(got[i] == expected[i]);

  // Only the even lanes agree.
  asm volatile("{ .reg .pred p; match.all.sync.b32 %0|p, %2, %3; selp.u32 %1, 1, 0, p; }"
               : "=r"(got[0]), "=r"(got[1])
               : "r"(unsigned(lane == 31)), "r"(mask));
  EXPECT(got[0] == (lane % 2 == 0 ? mask : 0) && got[1] == 1 - lane % 2);

  asm volatile("{ .reg .pred p; elect.sync %0|p, %2; selp.u32 %1, 1, 0, p; }"
               : "=r"(got[0]), "=r"(got[1])
               : "r"(mask));
  EXPECT(got[0] % 2 == lane % 2 && __ballot_sync(mask, got[1]) == 1U << got[0]);
}

__global__ void afterEarlierKernels() {
  asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");
  EXPECT(target[blockIdx.x][0] == item(rounds - 1, 0));
}

int main() {
  run("pairs", pairs, 176);
  run("producerAndConsumers", producerAndConsumers, 96);
  run("votesOfHalves", votesOfHalves, 128);
  run("phases", phases, 1);
  run("bulkPipeline", bulkPipeline, 96);
  run("afterEarlierKernels", afterEarlierKernels, 1);
  run("copiesThatArrive", copiesThatArrive, 64);
  run("bulkReductions", bulkReductions, 32);
  run("warpWide", warpWide, 160);
  std::puts("passed");
}
