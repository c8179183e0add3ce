// What musaport takes for granted about a card, with nothing but the runtime and the basic warp
// functions. It also prints facts that no public source gives.

#include "expect.muh"

#include <cstdint>
#include <cstring>

#define TEXT(x) #x
#define VALUE(x) TEXT(x)
#define PRINT_MACRO(name)                                                                          \
  printf("fact: %s: %s\n", #name, strcmp(#name, VALUE(name)) != 0 ? VALUE(name) : "not defined")

constexpr unsigned everyLane = 0xFFFFFFFF;

/// Every lowering relies on this, also where a warp has 128 threads.
__global__ void exchangeInGroupsOf32() {
  const int rank = threadIdx.x, lane = rank % 32;
  EXPECT(__shfl_sync(everyLane, rank, 5, 32) == rank - lane + 5);
  EXPECT(__shfl_xor_sync(everyLane, rank, 16, 32) == (rank ^ 16));
  EXPECT(__shfl_down_sync(everyLane, rank, 20, 32) == (lane < 12 ? rank + 20 : rank));
  EXPECT(__ballot_sync(everyLane, rank / 32 == 1 || lane == 3) == (rank / 32 == 1 ? everyLane : 8));
  EXPECT((__any_sync(everyLane, rank == 40) != 0) == (rank / 32 == 1));
}

__global__ void compareWarpSize(int reported) {
#ifdef __MUSA_ARCH__
  EXPECT(warpSize == reported);
  EXPECT(warpSize == (__MUSA_ARCH__ < 300 ? 128 : 32));
#endif
}

/// Emulated barriers spin. The first warp waits here for the last, but not for ever.
__global__ void letOtherWarpsRun() {
  __shared__ int flag;
  if (threadIdx.x == 0)
    flag = 0;
  __syncthreads();
  if (threadIdx.x == blockDim.x - 1)
    atomicExch(&flag, 1);
  if (threadIdx.x == 0) {
    int tries = 0;
    while (atomicAdd(&flag, 0) == 0 && tries < 10000000)
      ++tries;
    EXPECT(tries < 10000000);
  }
}

/// Lowered PTX keeps an address in shared memory in 32 bits.
__global__ void narrowSharedAddresses() {
  __shared__ int cells[64];
  const auto first = static_cast<std::uint32_t>(__cvta_generic_to_shared(cells));
  const auto own = static_cast<std::uint32_t>(__cvta_generic_to_shared(cells + threadIdx.x));
  EXPECT(own - first == threadIdx.x * sizeof(int));
  EXPECT(__cvta_generic_to_shared(cells) == first);
}

void checkWarps() {
  musaDeviceProp card{};
  EXPECT(musaGetDeviceProperties(&card, 0) == musaSuccess);
  printf("fact: Card: %s, capability %d.%d\n", card.name, card.major, card.minor);
  printf("fact: warpSize: %d\n", card.warpSize);
  printf("fact: Shared memory for a block: %zu bytes, or %zu on request\n", card.sharedMemPerBlock,
         card.sharedMemPerBlockOptin);
  printf("fact: sizeof(musaDeviceProp): %zu\n", sizeof card);
  PRINT_MACRO(MUSART_VERSION);
  PRINT_MACRO(MUSA_COMP_VERSION);
  PRINT_MACRO(__MUSACC_VER_MAJOR__);
  PRINT_MACRO(__MUSACC_VER_MINOR__);
  PRINT_MACRO(__MCC__);
  PRINT_MACRO(__clang_major__);

  exchangeInGroupsOf32<<<2, 256>>>();
  compareWarpSize<<<1, 1>>>(card.warpSize);
  letOtherWarpsRun<<<2, 256>>>();
  narrowSharedAddresses<<<1, 64>>>();
  FINISH();
}

int main() {
  return runChecks(checkWarps);
}
