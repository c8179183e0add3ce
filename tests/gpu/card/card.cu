// Host and device must see one card: NVIDIA's own through the shim, and the port's under
// MUSAPORT_AS. It holds where the program is built for the card that it runs on.

#include "self_check.h"

__device__ int seenByHost[3];

__global__ void agrees() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
#ifdef __CUDA_ARCH__
  for (const int seen : seenByHost)
    EXPECT(seen * 10 == __CUDA_ARCH__);
#endif
  unsigned long long before;
  unsigned long long after;
  asm volatile("mov.u64 %0, %%clock64;" : "=l"(before));
  asm volatile("mov.u64 %0, %%clock64;" : "=l"(after));
  EXPECT(before > 0 && before <= after);
}

int main() {
  cudaDeviceProp properties;
  if (cudaGetDeviceProperties(&properties, 0) != cudaSuccess)
    return 77;
  int high = 0;
  int low = 0;
  cudaDeviceGetAttribute(&high, cudaDevAttrComputeCapabilityMajor, 0);
  cudaDeviceGetAttribute(&low, cudaDevAttrComputeCapabilityMinor, 0);
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, agrees);
  const int seen[] = {properties.major * 10 + properties.minor, high * 10 + low,
                      attributes.binaryVersion};
  cudaMemcpyToSymbol(seenByHost, seen, sizeof seen);
  run("agrees", agrees, 32);
  std::puts("passed");
}
