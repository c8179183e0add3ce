// Launches, variables, shared memory, barriers, atomics and waiting loops.

#include "expect.muh"

#include <cassert>
#include <complex>

__global__ void countPlaces(int *counts) {
  const int block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
  const int thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  // Some threads wait and some do not, so that a row of threads is taken over midway.
  if (thread % 7 == 3)
    __syncwarp(1U << thread % 32);
  counts[block * 5 * 3 * 7 + thread] += 1 + (gridDim.z != 4) + (blockDim.z != 7);
}

void runsEachThreadOnce() {
  constexpr int count = 23 * 11 * 4 * 5 * 3 * 7;
  int *counts = managedZeros<int>(count);
  countPlaces<<<dim3(23, 11, 4), dim3(5, 3, 7)>>>(counts);
  FINISH();
  for (int i = 0; i < count; ++i)
    EXPECT(counts[i] == 1);
}

struct Empty {};
struct alignas(32) Wide {
  char tag;
  double values[9];
};

template <typename Function>
__global__ void takeArguments(char c, Wide wide, bool yes, Empty, short3 v, double d,
                              Function function, float4 quad) {
  EXPECT(c == -3 && wide.tag == 'w' && wide.values[8] == 8.5 && yes && v.z == -7 && d == 0.25);
  EXPECT(function(1) == 43 && quad.w == 4 && reinterpret_cast<size_t>(&wide) % 32 == 0);
  wide.values[8 - threadIdx.x] = 0; // Each thread has its own copy.
  EXPECT(wide.values[8 - threadIdx.x * blockDim.y] == 0);
}

void passesArgumentsByValue() {
  Wide wide{'w'};
  wide.values[8] = 8.5;
  const int captured = 42;
  takeArguments<<<2, 4>>>(-3, wide, true, {}, {1, 2, -7}, 0.25,
                          [=] __device__(int x) { return x + captured; }, {1, 2, 3, 4});
  wide = {};
  FINISH();
}

__constant__ int table[4] = {1, 2, 3, 4};
__device__ int counter = 10;
__managed__ int seenByBoth = 5;
__device__ int twice(int x) {
  return 2 * x;
}
__device__ int (*operation)(int) = twice;

__host__ __device__ int side() {
#ifdef __MUSA_ARCH__
  return 1;
#else
  return 2;
#endif
}

__global__ void useVariables(int (*function)(int)) {
  counter += table[1] + table[3];
  seenByBoth = function(seenByBoth) + side();
}

void keepsVariablesApartFromTheHost() {
  const int changed = 400;
  int (*function)(int) = nullptr;
  int got = 0;
  EXPECT(musaMemcpyToSymbol(table, &changed, sizeof changed, 3 * sizeof changed) == musaSuccess);
  EXPECT(musaMemcpyFromSymbol(&function, operation, sizeof function) == musaSuccess);
  ++seenByBoth;
  useVariables<<<1, 1>>>(function);
  FINISH();
  musaMemcpyFromSymbol(&got, counter, sizeof got);
  EXPECT(got == 412 && seenByBoth == 13 && side() == 2);
}

template <int size>
__device__ int *sharedOfSize() {
  __shared__ int values[size];
  return values;
}

__global__ void reverse(int *__restrict__ out) {
  extern __shared__ int dynamic[];
  const int rank = threadIdx.x, opposite = blockDim.x - 1 - rank;
  for (int round = 0; round < 3; ++round) {
    sharedOfSize<1024>()[rank] = rank + blockIdx.x;
    sharedOfSize<1025>()[rank] = round;
    dynamic[rank] = 3 * rank;
    out[blockIdx.x * blockDim.x + rank] = rank + round;
    __syncthreads();
    EXPECT(sharedOfSize<1024>()[opposite] == opposite + blockIdx.x &&
           sharedOfSize<1025>()[opposite] == round);
    EXPECT(dynamic[opposite] == 3 * opposite &&
           out[blockIdx.x * blockDim.x + opposite] == opposite + round);
    EXPECT(__syncthreads_count(rank % 3 == round) == (blockDim.x + 2 - round) / 3);
    EXPECT(__syncthreads_or(rank == 0) && !__syncthreads_and(rank == 1) && __syncthreads_and(1));
  }
  const size_t address = __cvta_generic_to_shared(dynamic + rank);
  EXPECT(address < 1ULL << 32 && __cvta_shared_to_generic(address) == dynamic + rank &&
         __isShared(dynamic) && !__isShared(out));
}

void sharesMemoryWithinABlock() {
  int *out = managedZeros<int>(40 * 1024);
  for (const int threads : {1, 33, 1024})
    reverse<<<40, threads, threads * sizeof(int)>>>(out);
  FINISH();
}

struct Totals {
  int sum, least, greatest;
  unsigned bits, wrapped, lowered;
  unsigned long long wide;
  float real;
  double precise;
  int lock, guarded;
};

__global__ void accumulate(Totals *totals) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&totals->sum, 3);
  atomicSub_system(&totals->sum, 1);
  atomicMin(&totals->least, -i);
  atomicMax(&totals->greatest, i);
  atomicXor(&totals->bits, i == 77 ? 0x50 : 1);
  atomicInc(&totals->wrapped, 999);
  atomicDec(&totals->lowered, 999);
  atomicAdd(&totals->wide, 1ULL << 32);
  atomicAdd(&totals->real, 0.5F);
  atomicAdd(&totals->precise, 0.25);
  while (atomicCAS(&totals->lock, 0, 1) != 0) {
  }
  ++*static_cast<volatile int *>(&totals->guarded);
  __threadfence();
  atomicExch(&totals->lock, 0);
}

void updatesAtomically() {
  Totals *totals = managedZeros<Totals>(1);
  accumulate<<<64, 64>>>(totals);
  FINISH();
  EXPECT(totals->sum == 8192 && totals->least == -4095 && totals->greatest == 4095 &&
         totals->bits == 0x51);
  EXPECT(totals->wrapped == 96 && totals->lowered == 904 && totals->wide == 4096ULL << 32);
  EXPECT(totals->real == 2048 && totals->precise == 1024 && totals->guarded == 4096);
}

/// Each waits for the one after it, which has not started yet.
__global__ void passBackwards(volatile int *turn, int *atomicTurn) {
  const int rank = blockIdx.x * blockDim.x + threadIdx.x;
  const int before = gridDim.x * blockDim.x - 1 - rank;
  while (*turn != before) {
  }
  *turn = before + 1;
  while (atomicAdd(atomicTurn, 0) != before) {
  }
  atomicAdd(atomicTurn, 1);
}

__global__ void waitForHost(volatile int *flag) {
  while (*flag == 0) {
  }
  *flag = 2;
}

void letsOthersRunWhileItSpins() {
  int *turns = managedZeros<int>(2);
  passBackwards<<<6, 40>>>(turns, turns + 1);
  FINISH();
  EXPECT(turns[0] == 240 && turns[1] == 240);
  int *flag = nullptr;
  musaHostAlloc(&flag, sizeof *flag, musaHostAllocMapped);
  *flag = 0;
  waitForHost<<<1, 1>>>(flag);
  const musaError_t whileWaiting = musaStreamQuery(nullptr);
  *static_cast<volatile int *>(flag) = 1;
  FINISH();
  EXPECT(whileWaiting == musaErrorNotReady && *flag == 2);
}

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int corners() const = 0;
};
struct Square : Shape {
  __device__ int corners() const override { return 4; }
};

__device__ int factorial(int n) {
  return n < 2 ? 1 : n * factorial(n - 1);
}

__device__ __noinline__ void leaveIf(bool condition) {
  if (condition)
    __musa_exit();
}

__global__ void useTheLanguage(int *stayed, float huge) {
  const Shape *shape = new Square;
  int *number = static_cast<int *>(malloc(sizeof(int)));
  *number = factorial(shape->corners());
  EXPECT(*number == 24 && malloc(size_t{1} << 40) == nullptr);
  free(number);
  delete shape;
  assert(huge > 0);
#ifdef __clang__ // nvcc has no std::complex in device code.
  EXPECT((std::complex<float>(1, 2) * std::complex<float>(3, huge / 2.5e19F)).imag() == 10);
#endif
  const volatile int ignored = 7 / int(threadIdx.x); // Any value, but no signal, for thread 0.
  EXPECT(static_cast<int>(huge) == INT_MAX && static_cast<unsigned>(-huge) == 0);
  EXPECT(__musa_float_to_tf32(0x1.002p0F) == 1 && __musa_float_to_tf32(0x1.006p0F) == 0x1.008p0F);
  asm volatile("" : "+f"(huge)::"memory");
  EXPECT(huge == 1e20F);
  leaveIf(threadIdx.x % 4 != 1);
  atomicAdd(stayed, 1);
}

void hasTheWholeLanguage() {
  int *stayed = managedZeros<int>(1);
  useTheLanguage<<<100, 40>>>(stayed, 1e20F);
  FINISH();
  EXPECT(*stayed == 1000);
}

int main() {
  return runChecks(runsEachThreadOnce, passesArgumentsByValue, keepsVariablesApartFromTheHost,
                   sharesMemoryWithinABlock, updatesAtomically, letsOthersRunWhileItSpins,
                   hasTheWholeLanguage);
}
