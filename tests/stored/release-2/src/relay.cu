#include <cstdio>

constexpr int offset = 1;

// The first warp hands a value to the second.
__global__ void relay(int *out) {
  __shared__ int box;
  if (threadIdx.x == 0)
    box = 40 + offset;
  if (threadIdx.x < 32)
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  else
    asm volatile("bar.sync 1;" ::: "memory");
  if (threadIdx.x == 63)
    *out = box + int(__powf(1, 2));
}

int main() {
  int *out;
  cudaMallocManaged(&out, sizeof *out);
  relay<<<1, 64>>>(out);
  cudaDeviceSynchronize();
  std::printf("%d\n", *out);
}
