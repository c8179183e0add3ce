// The software binary128 type against MPFR. MUSAPORT_FP128_INPUTS sets the number of random inputs.

#include "harness/mpfr.h"
#include "harness/quad_inputs.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <utility>

namespace musaport::test {
namespace {

struct Function {
  const char *name;
  int arity;
  bool isCorrectlyRounded;
  Float128 (*ours)(Float128, Float128, Float128);
  int (*oracle)(mpfr_ptr, mpfr_ptr, mpfr_ptr, mpfr_ptr);
};

#define FUNCTION(name, arity, isExact, ours, oracle)                                               \
  Function {                                                                                       \
    #name, arity, isExact,                                                                         \
        []([[maybe_unused]] Float128 x, [[maybe_unused]] Float128 y,                               \
           [[maybe_unused]] Float128 z) -> Float128 { return ours; },                              \
        [](mpfr_ptr r, [[maybe_unused]] mpfr_ptr x, [[maybe_unused]] mpfr_ptr y,                   \
           [[maybe_unused]] mpfr_ptr z) { return oracle; }                                         \
  }
#define UNARY(name, isExact)                                                                       \
  FUNCTION(name, 1, isExact, fp128::name(x), mpfr_##name(r, x, MPFR_RNDN))
#define BINARY(name, isExact, ours, oracle)                                                        \
  FUNCTION(name, 2, isExact, ours, mpfr_##oracle(r, x, y, MPFR_RNDN))
#define ROUNDING(name) FUNCTION(name, 1, true, fp128::name(x), mpfr_rint_##name(r, x, MPFR_RNDN))

Float128 fractionOf(Float128 x) {
  Float128 whole{};
  const Float128 fraction = fp128::modf(x, &whole);
  EXPECT_TRUE(whole.bits() == fp128::trunc(x).bits());
  return fraction;
}

std::vector<Function> functions() {
  return {BINARY(add, true, x + y, add),
          BINARY(sub, true, x - y, sub),
          BINARY(mul, true, x * y, mul),
          BINARY(div, true, x / y, div),
          BINARY(fmod, true, fp128::fmod(x, y), fmod),
          BINARY(remainder, true, fp128::remainder(x, y), remainder),
          BINARY(fdim, true, fp128::fdim(x, y), dim),
          BINARY(fmax, true, fp128::fmax(x, y), max),
          BINARY(fmin, true, fp128::fmin(x, y), min),
          BINARY(copysign, true, fp128::copysign(x, y), copysign),
          FUNCTION(fma, 3, true, fp128::fma(x, y, z), mpfr_fma(r, x, y, z, MPFR_RNDN)),
          FUNCTION(fabs, 1, true, fp128::fabs(x), mpfr_abs(r, x, MPFR_RNDN)),
          FUNCTION(modf, 1, true, fractionOf(x), mpfr_frac(r, x, MPFR_RNDN)),
          FUNCTION(rint, 1, true, fp128::rint(x), mpfr_rint_roundeven(r, x, MPFR_RNDN)),
          UNARY(sqrt, true),
          ROUNDING(trunc),
          ROUNDING(floor),
          ROUNDING(ceil),
          ROUNDING(round),
          BINARY(pow, false, fp128::pow(x, y), pow),
          BINARY(hypot, false, fp128::hypot(x, y), hypot),
          UNARY(sin, false),
          UNARY(cos, false),
          UNARY(tan, false),
          UNARY(asin, false),
          UNARY(acos, false),
          UNARY(atan, false),
          UNARY(sinh, false),
          UNARY(cosh, false),
          UNARY(tanh, false),
          UNARY(asinh, false),
          UNARY(acosh, false),
          UNARY(atanh, false),
          UNARY(exp, false),
          UNARY(exp2, false),
          UNARY(exp10, false),
          UNARY(expm1, false),
          UNARY(log, false),
          UNARY(log2, false),
          UNARY(log10, false),
          UNARY(log1p, false)};
}

/// Every combination of special values, then random ones.
std::vector<Operands> inputs(int arity) {
  std::vector<Operands> all;
  const std::vector<Float128> special = QuadInputs::specialValues();
  const std::vector<Float128> unused{0};
  for (const Float128 x : special)
    for (const Float128 y : arity > 1 ? special : unused)
      for (const Float128 z : arity > 2 ? special : unused)
        all.push_back({x, y, z});
  const char *wanted = std::getenv("MUSAPORT_FP128_INPUTS");
  QuadInputs random;
  for (int i = wanted != nullptr ? std::stoi(wanted) : 5000; i > 0; --i)
    all.push_back(random.nextOperands());
  return all;
}

std::string show(const Operands &operands) {
  std::array<char, 200> text{};
  mpfr_snprintf(text.data(), text.size(), "%Ra, %Ra, %Ra", Real(operands[0]).get(),
                Real(operands[1]).get(), Real(operands[2]).get());
  return text.data();
}

double errorInUlps(const Real &got, const Real &precise) {
  const Real error(400);
  mpfr_sub(error.get(), got.get(), precise.get(), MPFR_RNDN);
  mpfr_mul_2si(error.get(), error.get(),
               113 - std::max<mpfr_exp_t>(mpfr_get_exp(precise.get()), -16381), MPFR_RNDN);
  return std::fabs(mpfr_get_d(error.get(), MPFR_RNDN));
}

class Fp128Function : public testing::TestWithParam<Function> {};

TEST_P(Fp128Function, AgreesWithMpfr) {
  const Function &function = GetParam();
  double worst = 0;
  std::size_t finite = 0;
  for (const Operands &in : inputs(function.arity)) {
    const Real x(in[0]), y(in[1]), z(in[2]), got(function.ours(in[0], in[1], in[2])), precise(400);
    Real want;
    want.limitToBinary128(function.oracle(want.get(), x.get(), y.get(), z.get()));
    if (function.isCorrectlyRounded || !mpfr_regular_p(want.get()) || !mpfr_regular_p(got.get())) {
      ASSERT_TRUE(got.isSameAs(want)) << show(in);
    }
    if (!mpfr_regular_p(want.get()))
      continue;
    ++finite;
    function.oracle(precise.get(), x.get(), y.get(), z.get());
    worst = std::max(worst, errorInUlps(got, precise));
    ASSERT_LE(worst, 0.501) << show(in);
  }
  EXPECT_GT(finite, 1000U);
  std::printf("%s: worst error %.4f ulp, %zu finite non-zero results\n", function.name, worst,
              finite);
}

INSTANTIATE_TEST_SUITE_P(All, Fp128Function, testing::ValuesIn(functions()),
                         [](const auto &named) { return named.param.name; });

TEST(Fp128, ComparisonsAndClassification) {
  for (const auto &in : inputs(2)) {
    const Real x(in[0]), y(in[1]);
    const std::array ours{in[0] == in[1],
                          in[0] != in[1],
                          in[0]<in[1], in[0] <= in[1], in[0]>
                              in[1],
                          in[0] >= in[1],
                          fp128::isunordered(in[0], in[1]),
                          in[0].isNan()};
    const std::array want{
        mpfr_equal_p(x.get(), y.get()) != 0,     mpfr_equal_p(x.get(), y.get()) == 0,
        mpfr_less_p(x.get(), y.get()) != 0,      mpfr_lessequal_p(x.get(), y.get()) != 0,
        mpfr_greater_p(x.get(), y.get()) != 0,   mpfr_greaterequal_p(x.get(), y.get()) != 0,
        mpfr_unordered_p(x.get(), y.get()) != 0, mpfr_nan_p(x.get()) != 0};
    ASSERT_EQ(ours, want) << show(in);
  }
}

TEST(Fp128, ExponentFunctions) {
  QuadInputs random;
  for (const auto &in : inputs(1)) {
    const Real x(in[0]);
    Real want;
    const int power =
        static_cast<int>(static_cast<std::int64_t>(random.word()) >> (32 + (random.word() % 30)));
    want.limitToBinary128(mpfr_mul_2si(want.get(), x.get(), power, MPFR_RNDN));
    ASSERT_TRUE(Real(fp128::ldexp(in[0], power)).isSameAs(want)) << show(in) << " by " << power;

    int exponent = 0;
    mpfr_exp_t wantedExponent = 0;
    mpfr_frexp(&wantedExponent, want.get(), x.get(), MPFR_RNDN);
    ASSERT_TRUE(Real(fp128::frexp(in[0], &exponent)).isSameAs(want)) << show(in);
    if (mpfr_regular_p(x.get())) {
      ASSERT_EQ(exponent, wantedExponent);
      ASSERT_EQ(fp128::ilogb(in[0]), wantedExponent - 1);
    } else {
      ASSERT_EQ(fp128::ilogb(in[0]), mpfr_inf_p(x.get()) ? INT_MAX : INT_MIN);
    }
  }
}

TEST(Fp128, Conversions) {
  const auto isSame = [](double a, double b) {
    return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
  };
  QuadInputs random;
  const Real want;
  for (const auto &in : inputs(1)) {
    for (const Float128 quad : {in[0], fp128::ldexp(in[0], -140), fp128::ldexp(in[0], -1060)}) {
      const Real x(quad);
      ASSERT_TRUE(isSame(quad, mpfr_get_d(x.get(), MPFR_RNDN))) << show(in);
      ASSERT_TRUE(isSame(static_cast<float>(quad), mpfr_get_flt(x.get(), MPFR_RNDN))) << show(in);
      ASSERT_EQ(static_cast<long>(quad), mpfr_get_si(x.get(), MPFR_RNDZ)) << show(in);
      ASSERT_EQ(static_cast<unsigned long>(quad), mpfr_get_ui(x.get(), MPFR_RNDZ)) << show(in);
      mpfr_set_d(want.get(), static_cast<double>(quad), MPFR_RNDN);
      ASSERT_TRUE(Real(Float128(static_cast<double>(quad))).isSameAs(want));
      mpfr_set_flt(want.get(), static_cast<float>(quad), MPFR_RNDN);
      ASSERT_TRUE(Real(Float128(static_cast<float>(quad))).isSameAs(want));
    }
    const std::uint64_t word = random.word();
    mpfr_set_ui(want.get(), word, MPFR_RNDN);
    ASSERT_TRUE(Real(Float128(word)).isSameAs(want));
    mpfr_set_si(want.get(), static_cast<long>(word), MPFR_RNDN);
    ASSERT_TRUE(Real(Float128(static_cast<long>(word))).isSameAs(want));
  }
}

TEST(Fp128, HasTheLayoutOfTheCompilersType) {
  static_assert(sizeof(Float128) == 16 && alignof(Float128) == 16 && std::is_trivial_v<Float128>);
  constexpr Float128 third = Float128(1) / 3;
  EXPECT_TRUE(std::bit_cast<fp128::HostQuad>(third) == fp128::HostQuad{1} / 3);
  EXPECT_EQ(static_cast<long double>(third), 1.0L / 3);
}

TEST(Fp128, EveryWordOfTwoOverPi) {
  const Real rest(20000);
  mpfr_const_pi(rest.get(), MPFR_RNDN);
  mpfr_ui_div(rest.get(), 2, rest.get(), MPFR_RNDN);
  for (int i = 0; i < fp128::twoOverPiWordCount; ++i) {
    mpfr_mul_2ui(rest.get(), rest.get(), 64, MPFR_RNDN);
    ASSERT_EQ(fp128::twoOverPiWord(i), mpfr_get_ui(rest.get(), MPFR_RNDZ)) << i;
    mpfr_frac(rest.get(), rest.get(), MPFR_RNDN);
  }
}

/// The denominators of the continued fraction of 2^e / (pi/2) are the significands that come
/// closest to a multiple of pi/2 at exponent e.
TEST(Fp128, SineAndCosineAtTheClosestApproachesToTheirZeros) {
  for (int exponent = -100; exponent < 16270; exponent += 97) {
    const Real ratio(17000);
    mpfr_const_pi(ratio.get(), MPFR_RNDN);
    mpfr_ui_div(ratio.get(), 2, ratio.get(), MPFR_RNDN);
    mpfr_mul_2si(ratio.get(), ratio.get(), exponent, MPFR_RNDN);
    fp128::Uint128 previous = 0;
    fp128::Uint128 significand = 1;
    while (true) {
      mpfr_frac(ratio.get(), ratio.get(), MPFR_RNDN);
      mpfr_ui_div(ratio.get(), 1, ratio.get(), MPFR_RNDN);
      const unsigned long term = mpfr_get_ui(ratio.get(), MPFR_RNDZ);
      if (term >= (fp128::bit(113) - previous) / significand || term == ULONG_MAX)
        break;
      previous = std::exchange(significand, (significand * term) + previous);
    }
    const Float128 x = fp128::ldexp(significand, exponent);
    const Real sine(400), cosine(400);
    mpfr_sin_cos(sine.get(), cosine.get(), Real(x).get(), MPFR_RNDN);
    ASSERT_LE(errorInUlps(Real(fp128::sin(x)), sine), 0.501) << exponent;
    ASSERT_LE(errorInUlps(Real(fp128::cos(x)), cosine), 0.501) << exponent;
  }
}

} // namespace
} // namespace musaport::test
