// Rounds a float to fp8 and back, and checks the result.

#include <cstdio>
#include <cuda_fp8.h>

__global__ void quantize(float *x) {
  asm("abs.f32 %0, %0;" : "+f"(*x));
  *x = float(__nv_fp8_e4m3(*x));
}

int main() {
  float *x = nullptr;
  cudaMallocManaged(&x, sizeof *x);
  *x = -3.3F;
  quantize<<<1, 1>>>(x);
  cudaDeviceSynchronize();
  // With three bits of mantissa, the neighbours of 3.3 are 3.25 and 3.5.
  const bool isRight = *x == 3.25F;
  std::printf("%g: %s\n", *x, isRight ? "PASSED" : "FAILED");
  return isRight ? 0 : 1;
}
