// CuTe's atoms for sm_120, with fp6, fp4 and block scales. Which thread holds which element and
// which scale comes from their traits, and each value from CUTLASS's own number types.

// CUTLASS turns these atoms off for any Clang, which mcc is.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 1200
#define CUTLASS_ARCH_MMA_SM120A_ENABLED 1
#endif

#include "product.h"

#include <cute/tensor.hpp>

#include <cute/atom/mma_traits_sm120.hpp>

using namespace cute;

struct Registers {
  uint32_t a[4], b[2], scalesOfA, scalesOfB;
  float d[4];
};

template <typename Atom, bool IsScaled>
__global__ void multiply(Registers *all) {
  Registers &r = all[threadIdx.x];
  if constexpr (IsScaled)
    Atom::fma(r.d[0], r.d[1], r.d[2], r.d[3], r.a[0], r.a[1], r.a[2], r.a[3], r.b[0], r.b[1], 0, 0,
              0, 0, r.scalesOfA, r.scalesOfB);
  else
    Atom::fma(r.d[0], r.d[1], r.d[2], r.d[3], r.a[0], r.a[1], r.a[2], r.a[3], r.b[0], r.b[1], 0, 0,
              0, 0);
}

/// Fills one operand's registers with random codes, and gives its values by columns.
template <typename Element, typename Layout, typename Words>
std::vector<float> fill(Registers *all, Layout layout, int room, Words wordsOf) {
  static std::minstd_rand draw(1);
  std::vector<float> values(size(layout));
  for (int thread = 0; thread < 32; ++thread)
    for (int i = 0; i < size<1>(layout); ++i) {
      const unsigned code = draw() % (1U << sizeof_bits_v<Element>);
      values[layout(thread, i)] = float(Element::bitcast(code));
      // As CuTe's fp4_shift_A does.
      const int shift = sizeof_bits_v<Element> == 4 && room == 8 ? 2 : 0;
      wordsOf(all[thread])[i * room / 32] |= code << (i * room % 32 + shift);
    }
  return values;
}

/// Scales each line's blocks of k by 0.5, 1 or 2.
template <typename Scale, int Block, typename Layout>
void scale(Registers *all, uint32_t Registers::*word, Layout layout, std::vector<float> &values) {
  const int lines = values.size() / size<1>(layout);
  const auto factorOf = [&](int index) {
    return float(1 << (index % lines + 2 * (index / lines / Block) + index % lines / 8) % 3) / 2;
  };
  for (int thread = 0; thread < 32; ++thread)
    for (int k = 0; k < size<1>(layout); k += Block)
      all[thread].*word |= uint32_t(Scale(factorOf(layout(thread, k))).storage) << 8 * (k / Block);
  for (std::size_t index = 0; index < values.size(); ++index)
    values[index] *= factorOf(index);
}

template <typename Atom, typename A, typename B, typename Scale = void>
bool check(const char *name) {
  using Traits = MMA_Traits<Atom>;
  constexpr int depth = size<2>(typename Traits::Shape_MNK());
  Registers *all = nullptr;
  cudaMallocManaged(&all, 32 * sizeof *all);
  std::fill_n(all, 32, Registers{});
  auto a = fill<A>(all, typename Traits::ALayout(), 256 / depth, [](Registers &r) { return r.a; });
  auto b = fill<B>(all, typename Traits::BLayout(), 256 / depth, [](Registers &r) { return r.b; });
  if constexpr (!std::is_void_v<Scale>) {
    scale<Scale, Traits::SFVecSize>(all, &Registers::scalesOfA, typename Traits::SFALayout(), a);
    scale<Scale, Traits::SFVecSize>(all, &Registers::scalesOfB, typename Traits::SFBLayout(), b);
  }
  multiply<Atom, !std::is_void_v<Scale>><<<1, 32>>>(all);
  return isProduct(
      name, 16, 8, depth, [&](int row, int k) { return a[row + 16 * k]; },
      [&](int column, int k) { return b[column + 8 * k]; },
      [&](int row, int column) {
        const int place = right_inverse(typename Traits::CLayout())(row + 16 * column);
        return all[place % 32].d[place / 32];
      });
}

int main() {
  using namespace SM120::BLOCKSCALED;
  using E2m1 = float_e2m1_t;
  using E2m3 = float_e2m3_t;
  using E3m2 = float_e3m2_t;
  using Ue8m0 = float_ue8m0_t;
  using Ue4m3 = float_ue4m3_t;
  const bool outcomes[]{
      check<SM120_16x8x32_TN<E2m1, E3m2, float>, E2m1, E3m2>("fp4 by fp6"),
      check<SM120_16x8x32_TN_VS<E2m3, E2m1, float, Ue8m0, 32>, E2m3, E2m1, Ue8m0>("one scale"),
      check<SM120_16x8x64_TN_VS<E2m1, E2m1, float, Ue8m0, 32>, E2m1, E2m1, Ue8m0>("two scales"),
      check<SM120_16x8x64_TN_VS<E2m1, E2m1, float, Ue4m3, 16>, E2m1, E2m1, Ue4m3>("four scales"),
  };
  for (const bool isRight : outcomes)
    if (!isRight)
      return 1;
}
