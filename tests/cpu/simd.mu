// The SIMD intrinsics, against the instructions of x86 that do the same.

#include "expect.muh"

#include <muComplex.h>
#include <musa_pipeline.h>
#include <random>

#ifdef __x86_64__
#include <immintrin.h>

constexpr int count = 1 << 14;

template <typename Compute>
__global__ void computeAll(Compute compute, uint3 *words) {
  uint3 &own = words[blockIdx.x * blockDim.x + threadIdx.x];
  own.z = compute(own.x, own.y);
}

template <typename Compute, typename Reference>
void check(const char *name, Compute compute, Reference reference) {
  static uint3 *words = managedZeros<uint3>(count);
  std::mt19937 engine(15);
  // Half of the bytes are extremes, so that lanes are often equal or saturate.
  const auto draw = [&] {
    unsigned word = 0;
    for (int i = 0; i < 4; ++i)
      word =
          word << 8 | (engine() % 2 != 0 ? engine() % 256 : 0x007F80FFU >> engine() % 4 * 8 & 0xFF);
    return word;
  };
  for (int i = 0; i < count; ++i)
    words[i] = {draw(), draw()};
  computeAll<<<count / 64, 64>>>(compute, words);
  FINISH();
  for (int i = 0; i < count; ++i)
    if (words[i].z != static_cast<unsigned>(_mm_cvtsi128_si32(
                          reference(_mm_cvtsi32_si128(words[i].x), _mm_cvtsi32_si128(words[i].y)))))
      return fail(name, 0);
}

// clang-format off
#define CHECK(expression, want) \
  check(#expression, [] __device__(unsigned a, unsigned b) { return expression; }, [](__m128i a, __m128i b) { return want; })
#define PLAIN(name, n, instruction) CHECK(__v##name##n(a, b), _mm_##instruction(a, b))
#define COMPARISON(name, n, bits, mask) \
  CHECK(__vcmp##name##n(a, b), mask); CHECK(__vset##name##n(a, b), _mm_abs_epi##bits(mask))
#define ORDERS(s, n, bits, greatest) \
  COMPARISON(ge##s, n, bits, _mm_cmpeq_epi##bits(greatest, a)); COMPARISON(lt##s, n, bits, ~_mm_cmpeq_epi##bits(greatest, a)); \
  COMPARISON(le##s, n, bits, _mm_cmpeq_epi##bits(greatest, b)); COMPARISON(gt##s, n, bits, ~_mm_cmpeq_epi##bits(greatest, b))
#define LANES(n, bits) \
  PLAIN(add, n, add_epi##bits); PLAIN(addss, n, adds_epi##bits); PLAIN(addus, n, adds_epu##bits); \
  PLAIN(sub, n, sub_epi##bits); PLAIN(subss, n, subs_epi##bits); PLAIN(subus, n, subs_epu##bits); \
  PLAIN(maxs, n, max_epi##bits); PLAIN(maxu, n, max_epu##bits); PLAIN(mins, n, min_epi##bits); \
  PLAIN(minu, n, min_epu##bits); PLAIN(avgu, n, avg_epu##bits); \
  CHECK(__vhaddu##n(a, b), ~_mm_avg_epu##bits(~a, ~b)); \
  CHECK(__vabs##n(a), _mm_abs_epi##bits(a)); \
  CHECK(__vneg##n(a), _mm_sub_epi##bits(_mm_setzero_si128(), a)); \
  CHECK(__vnegss##n(a), _mm_subs_epi##bits(_mm_setzero_si128(), a)); \
  CHECK(__vabsss##n(a), _mm_max_epi##bits(a, _mm_subs_epi##bits(_mm_setzero_si128(), a))); \
  CHECK(__vabsdiffs##n(a, b), _mm_sub_epi##bits(_mm_max_epi##bits(a, b), _mm_min_epi##bits(a, b))); \
  CHECK(__vabsdiffu##n(a, b), _mm_subs_epu##bits(a, b) | _mm_subs_epu##bits(b, a)); \
  COMPARISON(eq, n, bits, _mm_cmpeq_epi##bits(a, b)); COMPARISON(ne, n, bits, ~_mm_cmpeq_epi##bits(a, b)); \
  ORDERS(s, n, bits, _mm_max_epi##bits(a, b)); ORDERS(u, n, bits, _mm_max_epu##bits(a, b))

void agreesWithSse() {
  LANES(2, 16);
  LANES(4, 8);
  PLAIN(sadu, 4, sad_epu8);
}
// clang-format on

#else
void agreesWithSse() {}
#endif

__device__ int2 source{5, 6};

/// What x86 has no instruction for, and other small functions.
__global__ void computeKnownValues(int minusThree) {
  bool isHighFirst, isLowFirst;
  // A signed average rounds away from zero.
  EXPECT(__vavgs4(0x7F80FF01, 0x7F81FE02) == 0x7F80FE02 && __vavgs2(0xFFFF0001, 0) == 0xFFFF0001);
  // With constant operands, ptxas 13.0 swaps them and gets the tie wrong.
  EXPECT(__vibmax_s16x2(0x00058003 + minusThree, 0x00050004 + minusThree, &isHighFirst,
                        &isLowFirst) == 0x00050001 &&
         isHighFirst && !isLowFirst);
  EXPECT(__vibmin_u32(minusThree, 4, &isLowFirst) == 4 && !isLowFirst);
  EXPECT(__hadd(minusThree, 0) == -2 && __rhadd(minusThree, 0) == -1 &&
         __urhadd(minusThree, ~0U) == ~1U);
  EXPECT(__ffsll(1LL << 40) == 41 && __ffs(0) == 0 && min(minusThree, 1U) == 1 &&
         max(minusThree, 1) == 1);
  const muComplex product =
      muCfmaf(make_muComplex(1, 2), make_muComplex(3, 4), muConjf(make_muComplex(1, 1)));
  const muDoubleComplex quotient =
      muCdiv(make_muDoubleComplex(-5e200, 10e200), make_muDoubleComplex(3e200, 4e200));
  EXPECT(muCrealf(product) == -4 && muCimagf(product) == 9 &&
         muCabs(muCsub(quotient, {1, 2})) < 1e-14);
  __shared__ int2 copied;
  __pipeline_memcpy_async(&copied, &source, sizeof copied, sizeof copied.y);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  EXPECT(copied.x == 5 && copied.y == 0);
}

int main() {
  return runChecks(agreesWithSse, [] { computeKnownValues<<<1, 1>>>(-3); });
}
