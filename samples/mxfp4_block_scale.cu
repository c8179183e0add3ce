// MXFP4: each block of 32 values shares one e8m0 scale, and each value keeps four bits (e2m1).
#include "common/check.cuh"
#include "common/minifloat.h"

#include <cuda_fp4.h>
#include <cuda_fp8.h>

#include <algorithm>

constexpr int blockSize = 32;
constexpr float largestE2m1 = 6.0F;

// One thread for each block of values.
__global__ void quantize(const float2 *pairs, int blockCount, __nv_fp8_storage_t *scales,
                         __nv_fp4x2_storage_t *codes) {
  const int block = blockIdx.x * blockDim.x + threadIdx.x;
  if (block >= blockCount)
    return;
  const int first = block * blockSize / 2;
  float largest = 0.0F;
  for (int i = first; i < first + blockSize / 2; ++i)
    largest = fmaxf(largest, fmaxf(fabsf(pairs[i].x), fabsf(pairs[i].y)));

  // Rounding the scale up keeps every value in range.
  __nv_fp8_e8m0 scale;
  scale.__x =
      __nv_cvt_float_to_e8m0(__fdiv_rn(largest, largestE2m1), __NV_SATFINITE, cudaRoundPosInf);
  scales[block] = scale.__x;
  const float inverse = __frcp_rn(static_cast<float>(scale));
  for (int i = first; i < first + blockSize / 2; ++i)
    codes[i] = __nv_cvt_float2_to_fp4x2(make_float2(pairs[i].x * inverse, pairs[i].y * inverse),
                                        __NV_E2M1, cudaRoundNearest);
}

int main() {
  skipWithoutGpu();
  constexpr int blockCount = 300;
  constexpr int count = blockCount * blockSize;
  std::vector<float> values = normalValues(count, 1.0F, 2);
  for (int i = 0; i < count; ++i)
    values[i] = std::ldexp(values[i], i / blockSize % 61 - 30);

  DeviceBuffer<float> input(values);
  DeviceBuffer<__nv_fp8_storage_t> scales(blockCount);
  DeviceBuffer<__nv_fp4x2_storage_t> codes(count / 2);
  quantize<<<(blockCount + 63) / 64, 64>>>(reinterpret_cast<const float2 *>(input.data()),
                                           blockCount, scales.data(), codes.data());
  const auto gotScales = scales.download();
  const auto gotCodes = codes.download();

  std::size_t wrong = 0;
  for (int block = 0; block < blockCount; ++block) {
    const int first = block * blockSize;
    float largest = 0;
    for (int i = first; i < first + blockSize; ++i)
      largest = std::max(largest, std::fabs(values[i]));
    int exponent = -127;
    while (std::ldexp(1.0, exponent) < largest / largestE2m1)
      ++exponent;
    wrong += gotScales[block] != exponent + 127;
    for (int i = first; i < first + blockSize; ++i)
      wrong +=
          (gotCodes[i / 2] >> (i % 2 * 4) & 0xFU) != e2m1.encode(std::ldexp(values[i], -exponent));
  }
  return verdict("mxfp4_block_scale", wrong, blockCount + count);
}
