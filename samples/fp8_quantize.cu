// Per-tensor fp8 quantisation: scales a tensor so that its largest magnitude becomes e4m3's 448.
#include "common/check.cuh"
#include "common/minifloat.h"

#include <cuda_fp8.h>

#include <algorithm>

constexpr float largestE4m3 = 448.0F;

__global__ void findLargest(const float *values, int count, unsigned *largestBits) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float largest = i < count ? fabsf(values[i]) : 0.0F;
  for (int distance = 16; distance > 0; distance /= 2)
    largest = fmaxf(largest, __shfl_xor_sync(0xFFFFFFFF, largest, distance, 32));
  // Floats that are not negative order as their bits do.
  if (threadIdx.x % 32 == 0)
    atomicMax(largestBits, __float_as_uint(largest));
}

__global__ void quantize(const float *values, int count, const unsigned *largestBits,
                         __nv_fp8_storage_t *codes, float *restored) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count)
    return;
  const float scale = __fdiv_rn(__uint_as_float(*largestBits), largestE4m3);
  __nv_fp8_e4m3 small;
  small.__x = __nv_cvt_float_to_fp8(__fdiv_rn(values[i], scale), __NV_SATFINITE, __NV_E4M3);
  codes[i] = small.__x;
  restored[i] = static_cast<float>(small) * scale;
}

int main() {
  skipWithoutGpu();
  constexpr int count = 10007;
  constexpr int threads = 128;
  constexpr int blocks = (count + threads - 1) / threads;
  const std::vector<float> values = normalValues(count, 3.0F, 1);

  DeviceBuffer<float> input(values);
  DeviceBuffer<unsigned> largestBits(1);
  DeviceBuffer<__nv_fp8_storage_t> codes(count);
  DeviceBuffer<float> restored(count);
  findLargest<<<blocks, threads>>>(input.data(), count, largestBits.data());
  quantize<<<blocks, threads>>>(input.data(), count, largestBits.data(), codes.data(),
                                restored.data());
  const auto gotCodes = codes.download();
  const auto gotValues = restored.download();

  float largest = 0;
  for (const float value : values)
    largest = std::max(largest, std::fabs(value));
  const float scale = largest / largestE4m3;
  std::size_t wrong = 0;
  for (int i = 0; i < count; ++i) {
    const unsigned code = e4m3.encode(values[i] / scale);
    wrong += gotCodes[i] != code || gotValues[i] != static_cast<float>(e4m3.decode(code)) * scale;
  }
  return verdict("fp8_quantize", wrong, count);
}
