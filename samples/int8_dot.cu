// A quantised matrix-vector product, four int8 lanes at a time: the zero point is taken off the
// weights with saturation, and __dp4a multiplies and sums.
#include "common/check.cuh"

#include <algorithm>
#include <cstdint>

constexpr int zeroPoint = 9;

// One block of 32 threads for each row.
__global__ void dotRows(const int *weights, const int *vector, int wordsPerRow, int *results) {
  constexpr unsigned zeroPoints = 0x01010101U * zeroPoint;
  int sum = 0;
  for (int i = threadIdx.x; i < wordsPerRow; i += 32) {
    const unsigned centred = __vsubss4(weights[blockIdx.x * wordsPerRow + i], zeroPoints);
    sum = __dp4a(static_cast<int>(centred), vector[i], sum);
  }
  for (int distance = 16; distance > 0; distance /= 2)
    sum += __shfl_xor_sync(0xFFFFFFFF, sum, distance, 32);
  if (threadIdx.x == 0)
    results[blockIdx.x] = sum;
}

static std::vector<std::int8_t> randomBytes(std::size_t count, unsigned seed) {
  std::mt19937 engine(seed);
  std::vector<std::int8_t> bytes(count);
  for (std::int8_t &byte : bytes)
    byte = static_cast<std::int8_t>(static_cast<int>(engine() % 256) - 128);
  return bytes;
}

int main() {
  skipWithoutGpu();
  constexpr int rows = 64;
  constexpr int columns = 1000;
  const auto weights = randomBytes(rows * columns, 5);
  const auto vector = randomBytes(columns, 6);

  DeviceBuffer<std::int8_t> deviceWeights(weights);
  DeviceBuffer<std::int8_t> deviceVector(vector);
  DeviceBuffer<int> results(rows);
  dotRows<<<rows, 32>>>(reinterpret_cast<const int *>(deviceWeights.data()),
                        reinterpret_cast<const int *>(deviceVector.data()), columns / 4,
                        results.data());
  const auto got = results.download();

  std::size_t wrong = 0;
  for (int row = 0; row < rows; ++row) {
    int want = 0;
    for (int i = 0; i < columns; ++i)
      want += std::max(weights[row * columns + i] - zeroPoint, -128) * vector[i];
    wrong += got[row] != want;
  }
  return verdict("int8_dot", wrong, rows);
}
