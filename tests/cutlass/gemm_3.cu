// A GEMM of CUTLASS 3 for sm_90, as its builders make it: warps that load by tensor maps, warps
// that multiply, and a pipeline of mbarriers between them.

#include "product.h"

#include <cutlass/cutlass.h>

#include <cutlass/epilogue/collective/collective_builder.hpp>
#include <cutlass/gemm/collective/collective_builder.hpp>
#include <cutlass/gemm/device/gemm_universal_adapter.h>
#include <cutlass/gemm/kernel/gemm_universal.hpp>

int main() {
  using namespace cutlass;
  using Tile = cute::Shape<cute::_128, cute::_64, cute::_64>;
  using Cluster = cute::Shape<cute::_1, cute::_1, cute::_1>;
  using Epilogue = epilogue::collective::CollectiveBuilder<
      arch::Sm90, arch::OpClassTensorOp, Tile, Cluster, epilogue::collective::EpilogueTileAuto,
      float, float, half_t, layout::RowMajor, 8, half_t, layout::RowMajor, 8,
      epilogue::TmaWarpSpecializedCooperative>::CollectiveOp;
  using Loop =
      gemm::collective::CollectiveBuilder<arch::Sm90, arch::OpClassTensorOp, half_t,
                                          layout::RowMajor, 8, half_t, layout::ColumnMajor, 8,
                                          float, Tile, Cluster, gemm::collective::StageCount<2>,
                                          gemm::KernelTmaWarpSpecializedCooperative>::CollectiveOp;
  using Gemm = gemm::device::GemmUniversalAdapter<
      gemm::kernel::GemmUniversal<cute::Shape<int, int, int>, Loop, Epilogue>>;

  constexpr int m = 200, n = 136, k = 328;
  half_t *a = randomNumbers<half_t>(m * k);
  half_t *b = randomNumbers<half_t>(n * k);
  half_t *c = randomNumbers<half_t>(m * n);
  const Gemm::Arguments arguments{gemm::GemmUniversalMode::kGemm,
                                  {m, n, k},
                                  {a, {k, {}, 0}, b, {k, {}, 0}},
                                  {{1, 0}, c, {n, {}, 0}, c, {n, {}, 0}}};
  if (Gemm()(arguments) != Status::kSuccess)
    return 1;
  return !isProduct(
      "gemm", m, n, k, [&](int row, int i) { return a[row * k + i]; },
      [&](int column, int i) { return b[column * k + i]; },
      [&](int row, int column) { return c[row * n + column]; });
}
