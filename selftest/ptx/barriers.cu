// Named barriers beside warps that exit, and barrier 0 in its several spellings. The expected
// values follow from the ISA's text.

#include "self_check.h"

#include <cooperative_groups.h>

namespace cg = cooperative_groups;

constexpr unsigned rounds = 70;

__device__ unsigned item(unsigned round, unsigned index) {
  return noise(4096 * round + index) + blockIdx.x;
}

/// One warp after another leaves, and the last to stay is only a quarter there.
__global__ void warpsLeave() {
  __shared__ unsigned slots[160];
  for (unsigned round = 0; round < 5; ++round) {
    const unsigned live = 136 - 32 * round;
    if (threadIdx.x >= live)
      return;
    slots[threadIdx.x] = item(round, threadIdx.x);
    asm volatile("bar.sync 1;" ::: "memory");
    EXPECT(slots[live - 1 - threadIdx.x] == item(round, live - 1 - threadIdx.x));
    unsigned count = 0;
    asm volatile("bar.red.popc.u32 %0, 2, 1;" : "=r"(count)::"memory");
    EXPECT(count == live);
  }
}

/// A warp that has arrived and then exits must not count twice, or the barrier opens before the
/// slow warp has written.
__global__ void arrivesAndLeaves() {
  __shared__ unsigned value;
  if (threadIdx.x == 0)
    value = 0;
  __syncthreads();
  if (threadIdx.x >= 64) {
    asm volatile("bar.arrive 1, 96;" ::: "memory");
    return;
  }
  if (threadIdx.x == 32)
    for (unsigned round = 0; round < 100 * rounds; ++round)
      atomicAdd(&value, 1U);
  __syncwarp();
  asm volatile("bar.sync 1, 96;" ::: "memory");
  EXPECT(value == 100 * rounds);
}

__device__ void waitForBlock() {
  __syncthreads();
}

/// The first warp arrives at barrier 0 and goes on, while the others wait there in C++.
template <int Spelling>
__global__ void barrierZero() {
  __shared__ unsigned slots[32];
  const cg::thread_block block = cg::this_thread_block();
  const unsigned lane = threadIdx.x % 32;
  for (unsigned round = 0; round < rounds; ++round) {
    if (threadIdx.x < 32) {
      slots[lane] = item(round, lane);
      asm volatile("bar.arrive %0, 96;" ::"n"(Spelling / 8) : "memory");
      asm volatile("bar.sync 3, 96;" ::: "memory");
      continue;
    }
    if (Spelling == 0)
      waitForBlock();
    else if (Spelling == 1)
      block.sync();
    else if (Spelling == 2)
      cg::sync(cg::this_thread_block());
    else if (threadIdx.x < 64)
      asm volatile("bar.sync 0;" ::: "memory");
    else
      __syncthreads();
    EXPECT(slots[31 - lane] == item(round, 31 - lane));
    asm volatile("bar.arrive 3, 96;" ::: "memory");
  }
}

/// It arrives nowhere, but shares a function with a kernel that does.
__global__ void bystander() {
  __shared__ unsigned slots[64];
  slots[threadIdx.x] = item(0, threadIdx.x);
  if (threadIdx.x < 32)
    waitForBlock();
  else
    asm volatile("bar.sync 0, 64;" ::: "memory");
  EXPECT(slots[63 - threadIdx.x] == item(0, 63 - threadIdx.x));
  EXPECT(__syncthreads_count(threadIdx.x < 5) == 5);
  EXPECT(__syncthreads_and(threadIdx.x < 63) == 0 && __syncthreads_and(7) != 0);
  EXPECT(__syncthreads_or(threadIdx.x == 63) != 0 && __syncthreads_or(0) == 0);
}

int main() {
  run("warpsLeave", warpsLeave, 160);
  run("arrivesAndLeaves", arrivesAndLeaves, 96);
#ifndef AS_WRITTEN // A card stops where only some of a barrier's warps give a count.
  run("barrierZero<0>", barrierZero<0>, 96);
  run("barrierZero<1>", barrierZero<1>, 96);
  run("barrierZero<2>", barrierZero<2>, 96);
  run("barrierZero<3>", barrierZero<3>, 96);
  run("bystander", bystander, 64);
#endif
  std::puts("passed");
}
