// The model's own small CUB: its block and warp primitives, with CUB's results and none of its
// speed. The vendor's is muAlg, which takes its place if it is on the include path.
#pragma once

#include <musa_runtime.h>

#include <type_traits>

namespace cub {

struct NullType {};

struct Sum {
  template <typename T, typename U>
  __host__ __device__ auto operator()(const T &a, const U &b) const {
    return a + b;
  }
};
struct Max {
  template <typename T, typename U>
  __host__ __device__ std::common_type_t<T, U> operator()(const T &a, const U &b) const {
    return b > a ? b : a;
  }
};
struct Min {
  template <typename T, typename U>
  __host__ __device__ std::common_type_t<T, U> operator()(const T &a, const U &b) const {
    return b < a ? b : a;
  }
};

namespace model {

__device__ inline int threadRank() {
  return static_cast<int>((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x);
}

/// Room for values in shared memory, which may run no constructor.
template <typename T, int Count>
struct Slots {
  alignas(T) unsigned char bytes[sizeof(T) * Count];

  __device__ T &operator[](int index) { return reinterpret_cast<T *>(bytes)[index]; }
};

} // namespace model
} // namespace cub
