// Times three computations, and checks their results. cpu_toolkit.py builds this three ways: with
// the CPU toolkit's mcc, with -DPLAIN_LOOPS as threaded C++, and with -DWITH_HIP_CPU.
// Usage: PROGRAM add|matmul|reduce|blocks SIZE. It prints the best time in seconds.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <string>
#include <thread>
#include <vector>

constexpr int warp = 32;

#ifdef PLAIN_LOOPS

/// Shares the range from 0 to `count` among the cores.
template <typename Part>
void inParallel(int count, Part part) {
  const long cores = std::thread::hardware_concurrency();
  std::vector<std::thread> threads;
  for (long i = 0; i < cores; ++i)
    threads.emplace_back(part, int(count * i / cores), int(count * (i + 1) / cores));
  for (std::thread &thread : threads)
    thread.join();
}

void add(const float *a, const float *b, float *sum, int count) {
  inParallel(count, [=](int first, int end) {
    for (int i = first; i < end; ++i)
      sum[i] = a[i] + b[i];
  });
}

void multiply(const float *a, const float *b, float *product, int side) {
  inParallel(side, [=](int first, int end) {
    std::fill(product + first * side, product + end * side, 0.0F);
    for (int row = first; row < end; ++row)
      for (int k = 0; k < side; ++k)
        for (int column = 0; column < side; ++column)
          product[row * side + column] += a[row * side + k] * b[k * side + column];
  });
}

void reduce(const float *values, float *sums, int count) {
  inParallel(count / warp, [=](int first, int end) {
    for (int i = first; i < end; ++i)
      sums[i] = std::accumulate(values + i * warp, values + (i + 1) * warp, 0.0F);
  });
}

float *allocate(int count) {
  return new float[count];
}

#else

#ifdef WITH_HIP_CPU
#include <hip/hip_runtime.h>
#define LAUNCH(kernel, grid, block, ...)                                                           \
  hipLaunchKernelGGL(kernel, dim3(grid), dim3(block), 0, 0, __VA_ARGS__);                          \
  hipDeviceSynchronize()
#define SHUFFLE_DOWN(value, distance) __shfl_down(value, distance, warp)
#define ALLOCATE hipHostMalloc
#else
#define LAUNCH(kernel, grid, block, ...)                                                           \
  kernel<<<grid, block>>>(__VA_ARGS__), musaDeviceSynchronize()
#define SHUFFLE_DOWN(value, distance) __shfl_down_sync(0xFFFFFFFF, value, distance)
#define ALLOCATE musaMallocManaged
#endif

constexpr int tile = 16;

__global__ void addKernel(const float *a, const float *b, float *sum, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    sum[i] = a[i] + b[i];
}

__global__ void multiplyKernel(const float *a, const float *b, float *product, int side) {
  __shared__ float tileOfA[tile][tile];
  __shared__ float tileOfB[tile][tile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * tile + y, column = blockIdx.x * tile + x;
  float sum = 0;
  for (int first = 0; first < side; first += tile) {
    tileOfA[y][x] = a[row * side + first + x];
    tileOfB[y][x] = b[(first + y) * side + column];
    __syncthreads();
    for (int k = 0; k < tile; ++k)
      sum += tileOfA[y][k] * tileOfB[k][x];
    __syncthreads();
  }
  product[row * side + column] = sum;
}

/// A block is one warp, since HIP-CPU's shuffles are wrong in a block of more than 64 threads.
__global__ void reduceKernel(const float *values, float *sums) {
  float sum = values[blockIdx.x * warp + threadIdx.x];
  for (int distance = warp / 2; distance > 0; distance /= 2)
    sum += SHUFFLE_DOWN(sum, distance);
  if (threadIdx.x == 0)
    sums[blockIdx.x] = sum;
}

/// Uses a barrier and shared memory, but no memory that grows with the grid.
__global__ void markLastKernel(float *mark) {
  __shared__ float ranks[256];
  ranks[threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0)
    *mark = ranks[255];
}

void add(const float *a, const float *b, float *sum, int count) {
  LAUNCH(addKernel, (count + 255) / 256, 256, a, b, sum, count);
}

void multiply(const float *a, const float *b, float *product, int side) {
  const dim3 grid(side / tile, side / tile), block(tile, tile);
  LAUNCH(multiplyKernel, grid, block, a, b, product, side);
}

void reduce(const float *values, float *sums, int count) {
  LAUNCH(reduceKernel, count / warp, warp, values, sums);
}

float *allocate(int count) {
  void *memory = nullptr;
  ALLOCATE(&memory, count * sizeof(float));
  return static_cast<float *>(memory);
}

#endif

/// Small whole numbers, whose sums are exact in any order.
float *makeInput(int count, int period) {
  float *values = allocate(count);
  for (int i = 0; i < count; ++i)
    values[i] = i % period;
  return values;
}

int measure(const std::function<void()> &compute, const float *results, int count,
            const std::function<float(int)> &expected) {
  double best = 1e9;
  for (int round = 0; round < 5; ++round) {
    const auto start = std::chrono::steady_clock::now();
    compute();
    best = std::min(
        best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  for (int i = 0; i < count; ++i) {
    if (results[i] != expected(i)) {
      std::fprintf(stderr, "result %d is %g, not %g\n", i, results[i], expected(i));
      return EXIT_FAILURE;
    }
  }
  std::printf("%g\n", best);
  return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
  if (argc != 3)
    return EXIT_FAILURE;
  const std::string task = argv[1];
  const int size = std::stoi(argv[2]);
  const int count = task == "matmul" ? size * size : task == "blocks" ? 1 : size;
  const float *a = makeInput(count, 7);
  const float *b = makeInput(count, 11);
  float *out = makeInput(count, 1);
  if (task == "add")
    return measure([=] { add(a, b, out, size); }, out, size, [](int i) { return i % 7 + i % 11; });
  if (task == "reduce")
    return measure([=] { reduce(a, out, size); }, out, size / warp,
                   [=](int i) { return std::accumulate(a + i * warp, a + (i + 1) * warp, 0.0F); });
#ifndef PLAIN_LOOPS
  if (task == "blocks")
    return measure([=] { LAUNCH(markLastKernel, size, 256, out); }, out, 1,
                   [](int) { return 255; });
#endif
  return measure([=] { multiply(a, b, out, size); }, out, count,
                 [=](int i) {
                   float sum = 0;
                   for (int k = 0; k < size; ++k)
                     sum += a[i / size * size + k] * b[k * size + i % size];
                   return sum;
                 });
}
