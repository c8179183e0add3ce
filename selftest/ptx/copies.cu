// cp.async and the hints, as asm or ported. The expected bytes follow from the ISA's text.

#include <cuda_runtime.h>

#include <cstdio>
#include <cstring>

constexpr int slotCount = 10;
constexpr int sourceSize = 35;

template <int Size>
__device__ void copyWithSize(unsigned to, const char *from) {
  asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(to), "l"(from), "n"(Size));
}

__device__ void copySome(unsigned to, const char *from, int present) {
  asm volatile("cp.async.cg.shared::cta.global.L2::128B [%0], [%1], 16, %2;" ::"r"(to), "l"(from),
               "r"(present));
}

__device__ void copyUnlessIgnored(unsigned to, const char *from, int isIgnored) {
  asm volatile("{ .reg .pred p; .reg .b64 policy;\n"
               "  setp.ne.b32 p, %2, 0;\n"
               "  createpolicy.fractional.L2::evict_first.b64 policy, 1.0;\n"
               "  cp.async.ca.shared.global.L2::cache_hint [%0], [%1], 8, p, policy; }" ::"r"(to),
               "l"(from), "r"(isIgnored));
}

__device__ void copyIf(unsigned to, const char *from, int isWanted) {
  asm volatile(
      "{ .reg .pred p; setp.ne.b32 p, %2, 0; @p cp.async.ca.shared.global [%0+4], [%1+8], 4; }" ::
          "r"(to),
      "l"(from), "r"(isWanted));
}

template <int Pending>
__device__ void wait() {
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
}

__global__ void copy(const char *source, char *result) {
  __shared__ __align__(16) char slots[slotCount][16];
  memset(slots, '.', sizeof slots);
  const auto slot = [&](int i) { return unsigned(__cvta_generic_to_shared(slots[i])); };
  __syncthreads();
  int evaluated = 0;
  if (source != nullptr)
    asm volatile("prefetch.global.L2 [%0];" ::"l"(source + evaluated++));
  else
    evaluated = 7;
  asm volatile("nanosleep.u32 20;");
  copyWithSize<4>(slot(0), source + 4);
  copyWithSize<8>(slot(1), source + 8);
  copyWithSize<16>(slot(2), source + 16);
  asm volatile("cp.async.commit_group;");
  // The source ends after these three bytes.
  copySome(slot(3), source + 32, 3);
  copySome(slot(4), source, 0);
  copySome(slot(5), source, 16);
  copyUnlessIgnored(slot(6), source, 1);
  copyUnlessIgnored(slot(7), source, 0);
  copyIf(slot(8), source, 1);
  copyIf(slot(9), source, 0);
  asm volatile("cp.async.commit_group;");
  wait<1>();
  asm volatile("cp.async.wait_all;" ::: "memory");
  slots[9][0] = char('0' + evaluated);
  for (int i = 0; i < slotCount * 16; ++i)
    result[i] = slots[i / 16][i % 16] == 0 ? '_' : slots[i / 16][i % 16];
}

int main() {
  const char expected[] = "efgh............"
                          "ijklmnop........"
                          "qrstuvwxyzABCDEF"
                          "GHI_____________"
                          "________________"
                          "abcdefghijklmnop"
                          "________........"
                          "abcdefgh........"
                          "....ijkl........"
                          "1...............";
  char *source = nullptr;
  char *result = nullptr;
  if (cudaMalloc(&source, sourceSize) != cudaSuccess)
    return 77;
  cudaMalloc(&result, slotCount * 16);
  cudaMemcpy(source, "abcdefghijklmnopqrstuvwxyzABCDEFGHI", sourceSize, cudaMemcpyHostToDevice);
  copy<<<1, 1>>>(source, result);
  char got[sizeof expected] = {};
  cudaMemcpy(got, result, slotCount * 16, cudaMemcpyDeviceToHost);
  cudaFree(source);
  cudaFree(result);
  const bool passed = std::strcmp(got, expected) == 0;
  std::puts(passed ? "passed" : got);
  return passed ? 0 : 1;
}
