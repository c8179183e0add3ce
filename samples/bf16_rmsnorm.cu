// RMSNorm over bf16 rows, summed in float: y = x / sqrt(mean(x * x) + epsilon) * weight.
#include "common/check.cuh"

#include <cuda_bf16.h>

constexpr int threads = 128;
constexpr float epsilon = 1e-5F;

// One block for each row.
__global__ void rmsNorm(const __nv_bfloat162 *x, const __nv_bfloat162 *weights, int pairsPerRow,
                        __nv_bfloat162 *y) {
  __shared__ float sums[threads / 32];
  x += blockIdx.x * pairsPerRow;
  y += blockIdx.x * pairsPerRow;

  float sum = 0.0F;
  for (int i = threadIdx.x; i < pairsPerRow; i += threads) {
    const float2 pair = __bfloat1622float2(x[i]);
    sum += pair.x * pair.x + pair.y * pair.y;
  }
  // 32 and not warpSize, which is 128 on some MUSA cards while shuffles still span 32 lanes.
  for (int distance = 16; distance > 0; distance /= 2)
    sum += __shfl_xor_sync(0xFFFFFFFF, sum, distance, 32);
  if (threadIdx.x % 32 == 0)
    sums[threadIdx.x / 32] = sum;
  __syncthreads();
  float total = 0.0F;
  for (const float part : sums)
    total += part;

  const float factor = rsqrtf(total / (2.0F * pairsPerRow) + epsilon);
  for (int i = threadIdx.x; i < pairsPerRow; i += threads) {
    const float2 pair = __bfloat1622float2(x[i]);
    const float2 weight = __bfloat1622float2(weights[i]);
    y[i] = __floats2bfloat162_rn(pair.x * factor * weight.x, pair.y * factor * weight.y);
  }
}

static std::vector<nv_bfloat16> toBf16(const std::vector<float> &values) {
  return {values.begin(), values.end()};
}

static __nv_bfloat162 *asPairs(DeviceBuffer<nv_bfloat16> &buffer) {
  return reinterpret_cast<__nv_bfloat162 *>(buffer.data());
}

int main() {
  skipWithoutGpu();
  constexpr int rows = 16;
  constexpr int columns = 1000;
  const auto x = toBf16(normalValues(rows * columns, 2.0F, 3));
  const auto weights = toBf16(normalValues(columns, 1.0F, 4));

  DeviceBuffer<nv_bfloat16> input(x);
  DeviceBuffer<nv_bfloat16> deviceWeights(weights);
  DeviceBuffer<nv_bfloat16> output(x.size());
  rmsNorm<<<rows, threads>>>(asPairs(input), asPairs(deviceWeights), columns / 2, asPairs(output));
  const auto y = output.download();

  // Half a unit in bf16's last place, and a little for the float arithmetic.
  constexpr double tolerance = 1.0 / 256 + 1e-5;
  std::size_t wrong = 0;
  for (int first = 0; first < rows * columns; first += columns) {
    double squares = 0;
    for (int i = 0; i < columns; ++i)
      squares += std::pow(static_cast<double>(__bfloat162float(x[first + i])), 2);
    for (int i = 0; i < columns; ++i) {
      const double want = __bfloat162float(x[first + i]) / std::sqrt(squares / columns + epsilon) *
                          __bfloat162float(weights[i]);
      wrong += !(std::fabs(__bfloat162float(y[first + i]) - want) <= tolerance * std::fabs(want));
    }
  }
  return verdict("bf16_rmsnorm", wrong, x.size());
}
