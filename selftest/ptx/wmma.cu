// Every shape and type of wmma against plain arithmetic. The inputs make each sum exact.
// With ONLY_16X16X16, it has just the shape that mp_31 keeps.

#include "self_check.h"

#include <cuda_bf16.h>
#include <mma.h>

#include <type_traits>

using namespace nvcuda::wmma;

constexpr int warps = 5;

/// A matrix with rows or columns that are longer than they need be.
template <typename Stored, int Rows, int Columns, bool IsByRows, int Packed = 1>
struct __align__(32) Matrix {
  static constexpr int stride = (IsByRows ? Columns : Rows) + 16 / sizeof(Stored) * Packed;
  static constexpr int size = (IsByRows ? Rows : Columns) * stride / Packed;

  __device__ static int indexOf(int row, int column) {
    return IsByRows ? row * stride + column : column * stride + row;
  }
  __device__ void fill(unsigned seed) {
    for (int i = threadIdx.x % 32; i < size; i += 32)
      if constexpr (Packed > 1 || sizeof(Stored) == 1)
        values[i] = Stored(noise(seed + i) >> 3 ^ noise(seed - i) << 9);
      else
        values[i] = Stored(float(int(noise(seed + i) % 9) - 4));
  }
  __device__ double at(int row, int column) const {
    const int index = indexOf(row, column);
    if constexpr (Packed > 1)
      return Stored(unsigned(values[index / Packed])
                    << (32 - 32 / Packed * (index % Packed + 1))) >>
             (32 - 32 / Packed);
    else if constexpr (std::is_arithmetic_v<Stored>)
      return values[index];
    else
      return float(values[index]);
  }

  Stored values[size];
};

template <int M, int N, int K, typename T, typename Sum, typename ALayout, typename BLayout,
          bool IsAnd = false>
__global__ void product() {
  fragment<matrix_a, M, N, K, T, ALayout> a;
  fragment<matrix_b, M, N, K, T, BLayout> b;
  fragment<accumulator, M, N, K, Sum> c, d;
  using Stored = std::remove_extent_t<decltype(a.x)>;
  constexpr int packed = decltype(a)::num_elements / decltype(a)::num_storage_elements;
  constexpr bool isAByRows = std::is_same_v<ALayout, row_major>;
  struct Operands {
    Matrix<Stored, M, K, isAByRows, packed> a;
    Matrix<Stored, K, N, std::is_same_v<BLayout, row_major>, packed> b;
    Matrix<Sum, M, N, isAByRows> c;
    Matrix<Sum, M, N, !isAByRows> d;
  };
  __shared__ __align__(32) char memory[warps * sizeof(Operands)];
  Operands &own = reinterpret_cast<Operands *>(memory)[threadIdx.x / 32];
  const unsigned seed = 10000 * (threadIdx.x / 32 + warps * blockIdx.x + 1);
  own.a.fill(seed);
  own.b.fill(seed + 2000);
  own.c.fill(seed + 4000);
  __syncwarp();

  load_matrix_sync(a, own.a.values, own.a.stride);
  load_matrix_sync(b, own.b.values, own.b.stride);
  load_matrix_sync(c, own.c.values, own.c.stride, isAByRows ? mem_row_major : mem_col_major);
  fill_fragment(d, Sum(3.0F));
  for (int i = 0; i < d.num_elements; ++i)
    c.x[i] = c.x[i] + d.x[i];
#ifndef ONLY_16X16X16
  if constexpr (packed == 32)
    bmma_sync(d, a, b, c, IsAnd ? experimental::bmmaBitOpAND : experimental::bmmaBitOpXOR);
  else
#endif
    mma_sync(d, a, b, c);
  store_matrix_sync(own.d.values, d, own.d.stride, isAByRows ? mem_col_major : mem_row_major);
  __syncwarp();

  for (int i = threadIdx.x % 32; i < M * N; i += 32) {
    double sum = own.c.at(i / N, i % N) + 3;
    for (int k = 0; k < K; ++k) {
      const double x = own.a.at(i / N, k);
      const double y = own.b.at(k, i % N);
      sum += packed == 32 && !IsAnd ? double(x != y) : x * y;
    }
    EXPECT(own.d.at(i / N, i % N) == sum);
  }
}

template <int M, int N, int K, typename T, typename Sum>
void inTwoLayouts(const char *name) {
  run(name, product<M, N, K, T, Sum, row_major, col_major>, 32 * warps);
  run(name, product<M, N, K, T, Sum, col_major, row_major>, 32 * warps);
}

template <int M, int N>
void ofEachType(const char *name) {
  inTwoLayouts<M, N, 16, __half, float>(name);
  inTwoLayouts<M, N, 16, __half, __half>(name);
  inTwoLayouts<M, N, 16, __nv_bfloat16, float>(name);
  inTwoLayouts<M, N, 16, signed char, int>(name);
  inTwoLayouts<M, N, 16, unsigned char, int>(name);
}

__global__ void saturation() {
  fragment<matrix_a, 16, 16, 16, signed char, row_major> a;
  fragment<matrix_b, 16, 16, 16, signed char, col_major> b;
  fragment<accumulator, 16, 16, 16, int> c, wrapped;
  fill_fragment(a, -3);
  fill_fragment(b, 2);
  fill_fragment(c, -0x7FFFFFFF);
  mma_sync(wrapped, a, b, c);
  mma_sync(c, a, b, c, true);
  EXPECT(wrapped.x[5] == 0x7FFFFFFF - 94 && c.x[5] == -0x7FFFFFFF - 1);
}

#ifndef ONLY_16X16X16
__global__ void filledNibbles() {
  fragment<matrix_a, 8, 8, 32, experimental::precision::s4, row_major> a;
  fragment<matrix_b, 8, 8, 32, experimental::precision::s4, col_major> b;
  fragment<accumulator, 8, 8, 32, int> c;
  fill_fragment(a, -3);
  fill_fragment(b, 2);
  fill_fragment(c, 1);
  mma_sync(c, a, b, c);
  EXPECT(c.x[1] == 1 - 6 * 32);
  EXPECT(__float_to_tf32(1 + 0x1p-11F) == 1 + 0x1p-10F);
}
#endif

int main() {
  ofEachType<16, 16>("16x16x16");
  run("saturation", saturation, 32);
#ifndef ONLY_16X16X16
  using namespace experimental::precision;
  ofEachType<32, 8>("32x8x16");
  ofEachType<8, 32>("8x32x16");
  inTwoLayouts<16, 16, 8, nvcuda::wmma::precision::tf32, float>("tf32");
  inTwoLayouts<8, 8, 4, double, double>("fp64");
  run("s4", product<8, 8, 32, s4, int, row_major, col_major>, 32 * warps);
  run("u4", product<8, 8, 32, u4, int, row_major, col_major>, 32 * warps);
  run("xor", product<8, 8, 128, b1, int, row_major, col_major>, 32 * warps);
  run("and", product<8, 8, 128, b1, int, row_major, col_major, true>, 32 * warps);
  run("filledNibbles", filledNibbles, 32);
#endif
  std::puts("passed");
}
