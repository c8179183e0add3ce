// What the samples share: error checks, device buffers and repeatable input.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#define CUDA_CHECK(call) checkStatus((call), #call)

inline void checkStatus(cudaError_t status, const char *call) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "%s: %s\n", call, cudaGetErrorString(status));
    std::exit(EXIT_FAILURE);
  }
}

// Test runners read exit status 77 as "skipped".
inline void skipWithoutGpu() {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess || count == 0) {
    std::puts("SKIPPED: no GPU");
    std::exit(77);
  }
}

template <typename T>
class DeviceBuffer {
public:
  explicit DeviceBuffer(const std::vector<T> &values) : size_(values.size()) {
    CUDA_CHECK(cudaMalloc(&data_, size_ * sizeof(T)));
    CUDA_CHECK(cudaMemcpy(data_, values.data(), size_ * sizeof(T), cudaMemcpyHostToDevice));
  }
  explicit DeviceBuffer(std::size_t size) : DeviceBuffer(std::vector<T>(size)) {}
  DeviceBuffer(const DeviceBuffer &) = delete;
  DeviceBuffer &operator=(const DeviceBuffer &) = delete;
  ~DeviceBuffer() { cudaFree(data_); }

  T *data() { return data_; }

  // Also reports a launch that failed.
  std::vector<T> download() const {
    CUDA_CHECK(cudaGetLastError());
    std::vector<T> values(size_);
    CUDA_CHECK(cudaMemcpy(values.data(), data_, size_ * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }

private:
  T *data_ = nullptr;
  std::size_t size_;
};

inline std::vector<float> normalValues(std::size_t count, float deviation, unsigned seed) {
  std::mt19937 engine(seed);
  std::normal_distribution<float> normal(0.0F, deviation);
  std::vector<float> values(count);
  for (float &value : values)
    value = normal(engine);
  return values;
}

inline int verdict(const char *sample, std::size_t wrong, std::size_t total) {
  std::printf("%s: %s, %zu of %zu results wrong\n", sample, wrong == 0 ? "PASSED" : "FAILED", wrong,
              total);
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
