// Matrices of small whole numbers, and their plain product, for the programs of this folder. Every
// sum is exact, so neither the order of the additions nor their rounding matters.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <random>

template <typename T>
T *randomNumbers(int count) {
  static std::minstd_rand draw(1);
  T *numbers = nullptr;
  if (cudaMallocManaged(&numbers, count * sizeof(T)) != cudaSuccess)
    std::exit(77);
  for (int i = 0; i < count; ++i)
    numbers[i] = T(float(int(draw() % 7) - 3));
  return numbers;
}

/// Compares `c(row, column)` with the sum over k of `a(row, k) * b(column, k)`.
template <typename A, typename B, typename C>
bool isProduct(const char *name, int rows, int columns, int depth, A a, B b, C c) {
  const cudaError_t error = cudaDeviceSynchronize();
  int wrong = 0;
  for (int row = 0; row < rows; ++row)
    for (int column = 0; column < columns; ++column) {
      float sum = 0;
      for (int k = 0; k < depth; ++k)
        sum += float(a(row, k)) * float(b(column, k));
      wrong += float(c(row, column)) == sum ? 0 : 1;
    }
  const bool isRight = error == cudaSuccess && wrong == 0;
  std::printf("%s: %s\n", name, isRight ? "passed" : "FAILED");
  return isRight;
}
