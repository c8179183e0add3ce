// Runs the generated functions of one group: on a GPU under nvcc, or on the CPU toolkit.
#pragma once

#include <cstring>

using Word = unsigned long long;
constexpr int wordsPerThread = 16;

#define FORM(n) __device__ void form##n([[maybe_unused]] Word *in, [[maybe_unused]] Word *out)

template <typename T>
__device__ T fromBits(Word bits) {
  T value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

template <typename T>
__device__ Word toBits(T value) {
  Word bits = 0;
  memcpy(&bits, &value, sizeof value);
  return bits;
}

// This header is not ported with the forms, and serves their originals too.
#ifdef __NVCC__
#define RUNTIME(name) cuda##name
#else
#define RUNTIME(name) musa##name
#endif

template <void (*form)(Word *, Word *)>
__global__ void runOne(Word *words) {
  const unsigned lane = threadIdx.x + 4 * threadIdx.y + 8 * threadIdx.z;
  Word *in = words + (blockIdx.x * 32 + lane) * wordsPerThread;
  form(in, in + 8);
}

/// 0, or 77 without a GPU, or 1.
inline int launch(void (*kernel)(Word *), Word *words, int count) {
  const size_t size = sizeof(Word) * wordsPerThread * count;
  Word *onDevice = nullptr;
  if (RUNTIME(Malloc)(&onDevice, size) != RUNTIME(Success))
    return 77;
  RUNTIME(Memcpy)(onDevice, words, size, RUNTIME(MemcpyHostToDevice));
  // A block has three sides, so that a lane is not just threadIdx.x.
  kernel<<<count / 32, dim3(4, 2, 4)>>>(onDevice);
  RUNTIME(Memcpy)(words, onDevice, size, RUNTIME(MemcpyDeviceToHost));
  RUNTIME(Free)(onDevice);
  return RUNTIME(GetLastError)() == RUNTIME(Success) ? 0 : 1;
}

template <void (*form)(Word *, Word *)>
int runAll(Word *words, int count) {
  return launch(runOne<form>, words, count);
}
