// A GEMM of CUTLASS 2 for sm_80, whose sizes fill no tile.

#include "product.h"

#include <cutlass/gemm/device/gemm.h>

int main() {
  using namespace cutlass;
  using Gemm = gemm::device::Gemm<half_t, layout::RowMajor, half_t, layout::ColumnMajor, float,
                                  layout::RowMajor, float, arch::OpClassTensorOp, arch::Sm80,
                                  gemm::GemmShape<64, 64, 32>, gemm::GemmShape<32, 32, 32>,
                                  gemm::GemmShape<16, 8, 16>>;
  constexpr int m = 100, n = 72, k = 136;
  half_t *a = randomNumbers<half_t>(m * k);
  half_t *b = randomNumbers<half_t>(n * k);
  float *c = randomNumbers<float>(m * n);
  if (Gemm()({{m, n, k}, {a, k}, {b, k}, {c, n}, {c, n}, {1, 0}}) != Status::kSuccess)
    return 1;
  return !isProduct(
      "gemm", m, n, k, [&](int row, int i) { return a[row * k + i]; },
      [&](int column, int i) { return b[column * k + i]; },
      [&](int row, int column) { return c[row * n + column]; });
}
