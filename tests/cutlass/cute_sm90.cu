// GEMMs of CuTe's atoms for sm_90, one for each layout of shared memory. CuTe makes the tensor maps
// and the descriptors, and places each element by its own layouts and swizzles. So each operand is
// brought in twice: once by a tensor map, and once by plain stores through CuTe's layout.

#include "product.h"

#include <cute/tensor.hpp>

#include <cutlass/arch/barrier.h>

using namespace cute;
using Barrier = cutlass::arch::ClusterTransactionBarrier;

/// `byMaps` says how A and B reach shared memory. The result always leaves it by a map.
template <typename Mma, typename LayoutA, typename LayoutB, typename A, typename MapA,
          typename MapB, typename MapC>
__global__ void multiply(A wholeA, A wholeB, CUTE_GRID_CONSTANT const MapA mapA,
                         CUTE_GRID_CONSTANT const MapB mapB, CUTE_GRID_CONSTANT const MapC mapC,
                         bool byMaps) {
  using Element = typename A::value_type;
  using Tile = decltype(product_each(shape(LayoutA())));
  using Square = Shape<_64, _64>;
  __shared__ __align__(1024) char memoryA[sizeof(Element) * cosize_v<LayoutA>];
  __shared__ __align__(1024) char memoryB[sizeof(Element) * cosize_v<LayoutB>];
  __shared__ uint64_t barrier;
  extern __shared__ __align__(1024) float memoryC[];
  Tensor sharedA = make_tensor(make_smem_ptr<Element>(memoryA), LayoutA());
  Tensor sharedB = make_tensor(make_smem_ptr<Element>(memoryB), LayoutB());
  Tensor sharedC = make_tensor(make_smem_ptr(memoryC), Layout<Square, Stride<_64, _1>>());
  if (threadIdx.x == 0)
    Barrier::init(&barrier, 1);
  __syncthreads();

  const auto load = [&](const auto &map, const A &whole, auto &shared, int block, int k) {
    if (byMaps && threadIdx.x == 0) {
      Tensor tile = local_tile(map.get_tma_tensor(shape(whole)), Tile(), make_coord(block, k));
      copy(map.with(barrier), map.get_slice(0).partition_S(tile),
           map.get_slice(0).partition_D(shared));
    }
    for (int i = threadIdx.x; !byMaps && i < size(shared); i += 128) {
      const auto place = make_coord(64 * block + i % 64, size<1>(Tile()) * k + i / 64);
      shared(i % 64, i / 64) = elem_less(place, shape(whole)) ? whole(place) : Element(0.0F);
    }
  };
  Mma mma;
  auto own = mma.get_slice(threadIdx.x);
  Tensor sums = partition_fragment_C(mma, Square());
  mma.accumulate_ = GMMA::ScaleOut::Zero;
  for (int k = 0; k * size<1>(Tile()) < size<1>(wholeA); ++k) {
    if (byMaps && threadIdx.x == 0)
      Barrier::arrive_and_expect_tx(&barrier, sizeof memoryA + sizeof memoryB);
    load(mapA, wholeA, sharedA, blockIdx.x, k);
    load(mapB, wholeB, sharedB, blockIdx.y, k);
    if (byMaps)
      Barrier::wait(&barrier, k % 2);
    tma_store_fence();
    __syncthreads();
    Tensor fragmentA = own.partition_fragment_A(sharedA);
    Tensor fragmentB = own.partition_fragment_B(sharedB);
    if constexpr (is_rmem_v<typename decltype(fragmentA)::engine_type> &&
                  is_same_v<typename decltype(fragmentA)::value_type, Element>)
      copy(own.partition_A(sharedA), fragmentA);
    warpgroup_fence_operand(sums);
    warpgroup_arrive();
    for (int part = 0; part < size<2>(fragmentB); ++part) {
      gemm(mma, fragmentA(_, _, part), fragmentB(_, _, part), sums);
      mma.accumulate_ = GMMA::ScaleOut::One;
    }
    warpgroup_commit_batch();
    warpgroup_wait<0>();
    warpgroup_fence_operand(sums);
    __syncthreads();
  }
  copy(sums, own.partition_C(sharedC));
  tma_store_fence();
  __syncthreads();
  if (threadIdx.x == 0) {
    Tensor tile = local_tile(mapC.get_tma_tensor(make_shape(size<0>(wholeA), size<0>(wholeB))),
                             Square(), make_coord(blockIdx.x, blockIdx.y));
    copy(mapC, mapC.get_slice(0).partition_S(sharedC), mapC.get_slice(0).partition_D(tile));
    tma_store_arrive();
    tma_store_wait<0>();
  }
}

template <typename Element, typename Operation, typename Atom, bool IsByRows = true>
bool check(const char *name) {
  // None of these fills its last tile.
  constexpr int m = 80, n = 112, k = 160;
  const auto matrix = [](int rows, int k) {
    const auto numbers = make_gmem_ptr(randomNumbers<Element>(rows * k));
    if constexpr (IsByRows)
      return make_tensor(numbers, make_shape(rows, k), make_stride(k, _1()));
    else
      return make_tensor(numbers, make_shape(rows, k), make_stride(_1(), rows));
  };
  using Shared = decltype(tile_to_shape(Atom(), Shape<_64, Int<128 / sizeof(Element)>>()));
  bool isRight = true;
  for (const bool byMaps : {true, false}) {
    Tensor a = matrix(m, k);
    Tensor b = matrix(n, k);
    Tensor c = make_tensor(make_gmem_ptr(randomNumbers<float>(m * n)), make_shape(m, n),
                           make_stride(n, _1()));
    multiply<decltype(make_tiled_mma(Operation())), Shared, Shared>
        <<<dim3(2, 2), 128, 64 * 64 * sizeof(float)>>>(
            a, b, make_tma_copy(SM90_TMA_LOAD(), a, Shared()),
            make_tma_copy(SM90_TMA_LOAD(), b, Shared()),
            make_tma_copy(SM90_TMA_STORE(), c, Layout<Shape<_64, _64>, Stride<_64, _1>>()), byMaps);
    isRight &= isProduct(name, m, n, k, a, b, c);
  }
  return isRight;
}

int main() {
  using namespace GMMA;
  using H = half_t;
  using ByRows = SM90_64x64x16_F32F16F16_SS<Major::K, Major::K>;
  using ByColumns = SM90_64x64x16_F32F16F16_SS<Major::MN, Major::MN>;
  const bool outcomes[]{
      check<H, ByRows, Layout_K_INTER_Atom<H>>("k, plain"),
      check<H, ByRows, Layout_K_SW32_Atom<H>>("k, 32"),
      check<H, ByRows, Layout_K_SW64_Atom<H>>("k, 64"),
      check<H, ByRows, Layout_K_SW128_Atom<H>>("k, 128"),
      check<H, ByColumns, Layout_MN_INTER_Atom<H>, false>("mn, plain"),
      check<H, ByColumns, Layout_MN_SW32_Atom<H>, false>("mn, 32"),
      check<H, ByColumns, Layout_MN_SW64_Atom<H>, false>("mn, 64"),
      check<H, ByColumns, Layout_MN_SW128_Atom<H>, false>("mn, 128"),
      check<bfloat16_t, SM90_64x32x16_F32BF16BF16_RS<Major::K, Major::K>,
            Layout_K_SW128_Atom<bfloat16_t>>("bf16, registers"),
      check<tfloat32_t, SM90_64x64x8_F32TF32TF32_RS_TN<>, Layout_K_SW64_Atom<tfloat32_t>>(
          "tf32, registers"),
      check<float_e4m3_t, SM90_64x64x32_F32E4M3E4M3_RS_TN<>, Layout_K_SW128_Atom<float_e4m3_t>>(
          "e4m3, registers"),
      check<int8_t, SM90_64x64x32_S32S8S8_SS_TN, Layout_K_SW32_Atom<int8_t>>("s8"),
  };
  for (const bool isRight : outcomes)
    if (!isRight)
      return 1;
}
