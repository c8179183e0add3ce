#include <cstdio>
#include "musaport_support/named_barriers.h"
#include "musaport_support/polyfill.h"

constexpr int offset = 2;

// The first warp hands a value to the second.
__global__ void relay(int *out) { musaport_prepare_barriers();
  __shared__ int box;
  if (threadIdx.x == 0)
    box = 40 + offset;
  if (threadIdx.x < 32)
    MUSAPORT_ON_NVIDIA_OR_ELSE(asm volatile("bar.arrive 1, 64;" ::: "memory");)
    musaport_barrier_arrive(1u, 64u);
  else
    MUSAPORT_ON_NVIDIA_OR_ELSE(asm volatile("bar.sync 1;" ::: "memory");)
    musaport_barrier_sync(1u, musaport_block_threads(), true);
  if (threadIdx.x == 63)
    *out = box + int(musaport_powf(1, 2));
}

int main() {
  int *out;
  musaMallocManaged(&out, sizeof *out);
  relay<<<1, 64>>>(out);
  musaDeviceSynchronize();
  std::printf("%d\n", *out);
}
