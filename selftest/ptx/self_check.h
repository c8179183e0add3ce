// The frame of the programs that check themselves, as asm on a GPU or ported. They exit with 77
// without a device.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

struct Tally {
  unsigned checks;
  unsigned failures;
  int failedLine;
};

__device__ Tally tally;

__device__ inline void expect(bool holds, int line) {
  atomicAdd(&tally.checks, 1U);
  if (!holds && atomicAdd(&tally.failures, 1U) == 0)
    tally.failedLine = line;
}

#define EXPECT(...) expect((__VA_ARGS__), __LINE__)

/// Well-mixed bits, which are often all ones or all zeros so that carries run far.
__host__ __device__ inline unsigned noise(unsigned seed) {
  for (int round = 0; round < 3; ++round)
    seed = (seed ^ seed >> 15) * 0x2C1B3C6DU + 0x9E3779B9U;
  return seed % 7 < 2 ? 0U - seed % 7 : seed;
}

/// Runs a kernel in three blocks, and ends the program unless it made checks and all held.
inline void run(const char *name, void (*kernel)(), dim3 threads) {
  Tally result{};
  if (cudaMemcpyToSymbol(tally, &result, sizeof result) != cudaSuccess)
    std::exit(77);
  kernel<<<3, threads>>>();
  if (cudaMemcpyFromSymbol(&result, tally, sizeof result) == cudaSuccess && result.checks > 0 &&
      result.failures == 0)
    return;
  std::printf("%s: %u of %u checks failed, first at line %d; %s\n", name, result.failures,
              result.checks, result.failedLine, cudaGetErrorString(cudaGetLastError()));
  std::exit(1);
}
