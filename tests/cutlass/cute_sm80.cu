// A GEMM of CuTe's atoms for sm_80: cp.async, a swizzle, ldmatrix and mma. It also has the function
// that FlashAttention converts its fragments with, which returns a view of a local.

#include "product.h"

#include <cute/tensor.hpp>

#include <cutlass/numeric_conversion.h>

using namespace cute;

template <typename To, typename Fragment>
__forceinline__ __device__ auto converted(const Fragment &fragment) {
  constexpr int count = decltype(size(fragment))::value;
  auto values = cutlass::NumericArrayConverter<To, float, count>()(
      *reinterpret_cast<const cutlass::Array<float, count> *>(fragment.data()));
  return make_tensor(make_rmem_ptr<To>(&values), fragment.layout());
}

template <typename A, typename B, typename C>
__global__ void multiply(A wholeA, B wholeB, C wholeC) {
  using Tile = Shape<_64, _64>;
  const auto layout = tile_to_shape(
      composition(Swizzle<3, 3, 3>(), Layout<Shape<_8, _64>, Stride<_64, _1>>()), Tile());
  __shared__ __align__(128) half_t memory[2][64 * 64];
  Tensor sharedA = make_tensor(make_smem_ptr(memory[0]), layout);
  Tensor sharedB = make_tensor(make_smem_ptr(memory[1]), layout);
  Tensor a = local_tile(wholeA, Tile(), make_coord(blockIdx.x, _));
  Tensor b = local_tile(wholeB, Tile(), make_coord(blockIdx.y, _));
  Tensor c = local_tile(wholeC, Tile(), make_coord(blockIdx.x, blockIdx.y));

  auto loader = make_tiled_copy(Copy_Atom<SM80_CP_ASYNC_CACHEGLOBAL<uint128_t>, half_t>(),
                                Layout<Shape<_16, _8>, Stride<_8, _1>>(), Layout<Shape<_1, _8>>());
  auto mma = make_tiled_mma(SM80_16x8x16_F32F16F16F32_TN(), Layout<Shape<_2, _2>>(),
                            cute::Tile<_32, _32, _16>());
  auto readerA = make_tiled_copy_A(Copy_Atom<SM75_U32x4_LDSM_N, half_t>(), mma);
  auto readerB = make_tiled_copy_B(Copy_Atom<SM75_U32x4_LDSM_N, half_t>(), mma);
  auto loads = loader.get_slice(threadIdx.x);
  auto readsA = readerA.get_slice(threadIdx.x);
  auto readsB = readerB.get_slice(threadIdx.x);
  auto own = mma.get_slice(threadIdx.x);
  Tensor fragmentA = own.partition_fragment_A(sharedA);
  Tensor fragmentB = own.partition_fragment_B(sharedB);
  Tensor sums = own.partition_fragment_C(c);
  clear(sums);
  for (int k = 0; k < size<2>(a); ++k) {
    copy(loader, loads.partition_S(a(_, _, k)), loads.partition_D(sharedA));
    copy(loader, loads.partition_S(b(_, _, k)), loads.partition_D(sharedB));
    cp_async_fence();
    cp_async_wait<0>();
    __syncthreads();
    copy(readerA, readsA.partition_S(sharedA), readsA.retile_D(fragmentA));
    copy(readerB, readsB.partition_S(sharedB), readsB.retile_D(fragmentB));
    gemm(mma, fragmentA, fragmentB, sums);
    __syncthreads();
  }
  Tensor halves = converted<half_t>(sums);
  copy(halves, own.partition_C(c));
}

int main() {
  constexpr int m = 128, n = 192, k = 128;
  const auto matrix = [](int rows, int columns) {
    return make_tensor(make_gmem_ptr(randomNumbers<half_t>(rows * columns)),
                       make_shape(rows, columns), make_stride(columns, _1()));
  };
  Tensor a = matrix(m, k);
  Tensor b = matrix(n, k);
  Tensor c = matrix(m, n);
  multiply<<<dim3(m / 64, n / 64), 128>>>(a, b, c);
  return !isProduct("gemm", m, n, k, a, b, c);
}
