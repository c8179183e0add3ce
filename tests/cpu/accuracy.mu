// The math functions in kernels, against MPFR. MUSA's reference states no error bounds, so each
// bound is meant to be CUDA's, in units in the last place. 0 means correctly rounded.

#include <mpfr.h>
#include <musa_bf16.h>

#include <functional>
#include <random>
#include <vector>

#ifndef SAMPLES
#define SAMPLES 4000
#endif

using Real = mpfr_ptr;
/// Gives MPFR's ternary value.
using Reference = std::function<int(Real result, Real x, Real y, Real z, mpfr_rnd_t mode)>;

struct Precision {
  int digits, leastExponent, greatestExponent;
};
template <typename T>
constexpr Precision precisionOf{53, -1021, 1024};
template <>
constexpr Precision precisionOf<float>{24, -125, 128};
template <>
constexpr Precision precisionOf<__half>{11, -13, 16};
template <>
constexpr Precision precisionOf<__mt_bfloat16>{8, -125, 128};

int checked = 0;
int failed = 0;

struct Number {
  explicit Number(int digits = 256) { mpfr_init2(value, digits); }
  Number(const Number &) = delete;
  ~Number() { mpfr_clear(value); }
  operator Real() { return value; }
  Real operator->() { return value; }

  mpfr_t value;
};

template <typename T>
struct Sample {
  T x, y, z, result;
};

template <typename T>
double widened(T value) {
  if constexpr (sizeof value == 2)
    return static_cast<float>(value);
  else
    return value;
}

/// Every value of a 16-bit type. Of the others: special values, moderate numbers, numbers beside
/// whole ones, and seeded bits.
template <typename T>
std::vector<Sample<T>> makeSamples() {
  std::mt19937_64 engine(15);
  const auto fromBits = [](unsigned long long bits) {
    T value;
    memcpy(static_cast<void *>(&value), &bits, sizeof value);
    return value;
  };
  std::vector<Sample<T>> samples;
  if constexpr (sizeof(T) == 2) {
    for (unsigned bits = 0; bits < 1 << 16; ++bits)
      samples.push_back({fromBits(bits), fromBits(engine()), fromBits(engine())});
  } else {
    using Limits = std::numeric_limits<T>;
    const T specials[]{0,
                       0.5,
                       1,
                       2,
                       2.5,
                       3,
                       171.5,
                       Limits::denorm_min(),
                       Limits::min(),
                       Limits::max(),
                       Limits::infinity(),
                       Limits::quiet_NaN()};
    for (const T x : specials)
      for (const T y : specials)
        for (const int signs : {0, 1, 2, 3})
          samples.push_back({signs % 2 ? -x : x, signs / 2 ? -y : y, -x});
    const auto draw = [&](int kind) {
      const double unit = std::uniform_real_distribution<double>(-1, 1)(engine);
      return kind == 0   ? fromBits(engine())
             : kind == 1 ? T(static_cast<int>(engine() % 9) - 4 +
                             std::ldexp(unit, -static_cast<int>(engine() % 50)))
                         : T(std::ldexp(unit, static_cast<int>(engine() % 14) - 3));
    };
    for (int i = 0; i < SAMPLES; ++i)
      samples.push_back({draw(i % 4), draw(i % 4), draw(i % 4)});
  }
  return samples;
}

double roundTo(Precision format, const std::function<int(Real)> &compute, mpfr_rnd_t mode) {
  Number rounded(format.digits);
  int ternary = compute(rounded);
  const mpfr_exp_t least = mpfr_get_emin(), greatest = mpfr_get_emax();
  mpfr_set_emin(format.leastExponent - format.digits + 1);
  mpfr_set_emax(format.greatestExponent);
  ternary = mpfr_check_range(rounded, ternary, mode);
  mpfr_subnormalize(rounded, ternary, mode);
  mpfr_set_emin(least);
  mpfr_set_emax(greatest);
  return mpfr_get_d(rounded, MPFR_RNDN);
}

/// How far a result is from the correctly rounded one. Zeros, infinities and NaNs must match.
double distance(double got, double want, Precision format) {
  if (got == want)
    return std::signbit(got) == std::signbit(want) ? 0 : INFINITY;
  if (!std::isfinite(got) || !std::isfinite(want))
    return std::isnan(got) && std::isnan(want) ? 0 : INFINITY;
  return std::ldexp(std::fabs(got - want),
                    format.digits - 1 - std::max(std::ilogb(want), format.leastExponent - 1));
}

template <typename T, typename Compute>
__global__ void computeAll(Compute compute, Sample<T> *samples) {
  Sample<T> &sample = samples[blockIdx.x];
  sample.result = compute(sample.x, sample.y, sample.z);
}

template <typename T, typename Compute>
void check(const char *name, double bound, mpfr_rnd_t mode, Compute compute,
           const Reference &reference) {
  static const std::vector<Sample<T>> inputs = makeSamples<T>();
  Sample<T> *samples = nullptr;
  musaMallocManaged(&samples, inputs.size() * sizeof *samples);
  std::copy(inputs.begin(), inputs.end(), samples);
  computeAll<<<inputs.size(), 1>>>(compute, samples);
  failed += musaDeviceSynchronize() != musaSuccess;
  Number x(53), y(53), z(53);
  for (const Sample<T> *sample = samples; sample < samples + inputs.size(); ++sample) {
    mpfr_set_d(x, widened(sample->x), MPFR_RNDN);
    mpfr_set_d(y, widened(sample->y), MPFR_RNDN);
    mpfr_set_d(z, widened(sample->z), MPFR_RNDN);
    const double want = roundTo(
        precisionOf<T>, [&](Real result) { return reference(result, x, y, z, mode); }, mode);
    if (distance(widened(sample->result), want, precisionOf<T>) > bound) {
      std::printf("FAILED %s at %a, %a, %a: %a, not %a\n", name, widened(sample->x),
                  widened(sample->y), widened(sample->z), widened(sample->result), want);
      ++failed;
      break;
    }
  }
  ++checked;
  musaFree(samples);
}

// References that MPFR has no single function for. They work with 256 digits, and round once more.

int setReciprocal(Real result, Real x, mpfr_rnd_t mode) {
  return mpfr_ui_div(result, 1, x, mode);
}

/// Unlike MPFR's own, this keeps the sign of zero, as C23 and CUDA do.
int reciprocalRoot(Real result, Real x, mpfr_rnd_t mode) {
  return mpfr_zero_p(x) ? setReciprocal(result, x, mode) : mpfr_rec_sqrt(result, x, mode);
}

int reciprocalCubeRoot(Real result, Real x, mpfr_rnd_t mode) {
  Number root;
  mpfr_cbrt(root, x, MPFR_RNDN);
  return setReciprocal(result, root, mode);
}

int logGamma(Real result, Real x, mpfr_rnd_t mode) {
  int sign = 0;
  return mpfr_lgamma(result, &sign, x, mode);
}

int length(Real result, std::initializer_list<Real> sides, bool isReciprocal, mpfr_rnd_t mode) {
  Number total;
  mpfr_set_ui(total, 0, MPFR_RNDN);
  for (const Real side : sides)
    mpfr_hypot(total, total, side, MPFR_RNDN);
  return isReciprocal ? setReciprocal(result, total, mode) : mpfr_set(result, total, mode);
}

int normalDistribution(Real result, Real x, mpfr_rnd_t mode) {
  Number scaled;
  mpfr_sqrt_ui(scaled, 2, MPFR_RNDN);
  mpfr_div(scaled, x, scaled, MPFR_RNDN);
  mpfr_neg(scaled, scaled, MPFR_RNDN);
  mpfr_erfc(scaled, scaled, MPFR_RNDN);
  return mpfr_div_ui(result, scaled, 2, mode);
}

int scaledErfc(Real result, Real x, mpfr_rnd_t mode) {
  Number factor, rest;
  if (mpfr_cmp_ui(x, 20000) >
      0) { // Beyond MPFR's range, the first term of the series is exact enough.
    mpfr_const_pi(factor, MPFR_RNDN);
    mpfr_rec_sqrt(factor, factor, MPFR_RNDN);
    return mpfr_div(result, factor, x, mode);
  }
  mpfr_sqr(factor, x, MPFR_RNDN);
  mpfr_exp(factor, factor, MPFR_RNDN);
  mpfr_erfc(rest, x, MPFR_RNDN);
  return mpfr_mul(result, factor, rest, mode);
}

int besselI0(Real result, Real x, mpfr_rnd_t mode) {
  if (mpfr_nan_p(x) || mpfr_cmpabs_ui(x, 800) > 0)
    return mpfr_set_d(result, std::fabs(mpfr_get_d(x, MPFR_RNDN)) * INFINITY, mode);
  Number term, sum;
  mpfr_set_ui(term, 1, MPFR_RNDN);
  mpfr_set_ui(sum, 1, MPFR_RNDN);
  for (unsigned long k = 1; mpfr_regular_p(term) && mpfr_get_exp(term) > mpfr_get_exp(sum) - 100;
       ++k) {
    mpfr_mul(term, term, x, MPFR_RNDN);
    mpfr_mul(term, term, x, MPFR_RNDN);
    mpfr_div_ui(term, term, 4 * k * k, MPFR_RNDN);
    mpfr_add(sum, sum, term, MPFR_RNDN);
  }
  return mpfr_set(result, sum, mode);
}

/// Solves erf(t) = x or erfc(t) = x: the host's long double gives a start by bisection, and
/// Newton's method the rest.
int invertErf(Real result, Real x, bool isComplement, mpfr_rnd_t mode) {
  const long double value = mpfr_get_d(x, MPFR_RNDN);
  const long double low = isComplement ? 0 : -1, sign = isComplement ? -1 : 1;
  if (!(value > low && value < low + 2))
    return mpfr_set_d(result,
                      value == low       ? -sign * INFINITY
                      : value == low + 2 ? sign * INFINITY
                                         : NAN,
                      mode);
  if (value == low + 1)
    return mpfr_set_d(result, isComplement ? 0 : value, mode);
  long double start = 0;
  for (long double step = 16; step > 1e-12 && std::fabs(value - low - 1) > 1e-6; step /= 2)
    start += ((isComplement ? std::erfc(start) : std::erf(start)) < value ? sign : -sign) * step;
  Number t(128), error(128), slope(128);
  mpfr_set_ld(t, start, MPFR_RNDN);
  for (int round = 0; round < 4; ++round) {
    (isComplement ? mpfr_erfc : mpfr_erf)(error, t, MPFR_RNDN);
    mpfr_sub(error, error, x, MPFR_RNDN);
    const long double at = mpfr_get_ld(t, MPFR_RNDN);
    mpfr_set_ld(slope, sign * M_2_SQRTPIl * std::exp(-at * at), MPFR_RNDN);
    mpfr_div(error, error, slope, MPFR_RNDN);
    mpfr_sub(t, t, error, MPFR_RNDN);
  }
  return mpfr_set(result, t, mode);
}

int binaryExponent(Real result, Real x, mpfr_rnd_t mode) {
  if (mpfr_regular_p(x))
    return mpfr_set_si(result, mpfr_get_exp(x) - 1, mode);
  return mpfr_set_d(result, mpfr_zero_p(x) ? -INFINITY : std::fabs(mpfr_get_d(x, mode)), mode);
}

// In `want`, r is the result and m the rounding mode.
// clang-format off
#define CHECK_IN(mode, T, bound, expression, want) \
  check<T>(#T ": " #expression, bound, mode, [] __device__(T x, T y, T z) -> T { return expression; }, \
           [](Real r, Real x, Real y, Real z, mpfr_rnd_t m) { return want; })
#define CHECK(...) CHECK_IN(MPFR_RNDN, __VA_ARGS__)
#define BOTH(name, arguments, floatBound, doubleBound, want) \
  CHECK(float, floatBound, name##f arguments, want); CHECK(double, doubleBound, name arguments, want)
#define UNARY_AS(name, reference, ...) BOTH(name, (x), __VA_ARGS__, reference(r, x, m))
#define UNARY(name, ...) UNARY_AS(name, mpfr_##name, __VA_ARGS__)
#define BINARY_AS(name, reference, ...) BOTH(name, (x, y), __VA_ARGS__, reference(r, x, y, m))
#define BINARY(name, ...) BINARY_AS(name, mpfr_##name, __VA_ARGS__)

void checkFunctions() {
  UNARY(acos, 2, 2); UNARY(acosh, 4, 3); UNARY(asin, 2, 2); UNARY(asinh, 3, 3); UNARY(atan, 2, 2);
  UNARY(atanh, 3, 2); UNARY(cbrt, 1, 1); UNARY(cos, 2, 2); UNARY(cosh, 2, 1); UNARY(cospi, 1, 2);
  UNARY(erf, 2, 2); UNARY(erfc, 4, 5); UNARY(exp, 2, 1); UNARY(exp10, 2, 1); UNARY(exp2, 2, 1);
  UNARY(expm1, 1, 1); UNARY(log, 1, 1); UNARY(log10, 2, 1); UNARY(log1p, 1, 1); UNARY(log2, 1, 1);
  UNARY(sin, 2, 2); UNARY(sinh, 3, 2); UNARY(sinpi, 1, 2); UNARY(sqrt, 0, 0); UNARY(tan, 4, 2);
  UNARY(tanh, 2, 1); UNARY_AS(tgamma, mpfr_gamma, 5, 10); UNARY_AS(lgamma, logGamma, 6, 4);
  UNARY_AS(rsqrt, reciprocalRoot, 2, 1); UNARY_AS(rcbrt, reciprocalCubeRoot, 1, 1);
  UNARY_AS(ceil, mpfr_rint_ceil, 0, 0); UNARY_AS(floor, mpfr_rint_floor, 0, 0);
  UNARY_AS(round, mpfr_rint_round, 0, 0); UNARY_AS(trunc, mpfr_rint_trunc, 0, 0);
  UNARY_AS(rint, mpfr_rint_roundeven, 0, 0); UNARY_AS(nearbyint, mpfr_rint_roundeven, 0, 0);
  UNARY_AS(fabs, mpfr_abs, 0, 0); UNARY_AS(logb, binaryExponent, 0, 0);
  BINARY(atan2, 3, 2); BINARY(pow, 4, 2); BINARY(hypot, 3, 2); BINARY(fmod, 0, 0); BINARY(remainder, 0, 0);
  BINARY_AS(fdim, mpfr_dim, 0, 0); BINARY_AS(fmax, mpfr_max, 0, 0); BINARY_AS(fmin, mpfr_min, 0, 0);
  BOTH(fma, (x, y, z), 0, 0, mpfr_fma(r, x, y, z, m));
  BOTH(ldexp, (x, -140), 0, 0, mpfr_mul_2si(r, x, -140, m));
  BOTH(scalbln, (x, 100), 0, 0, mpfr_mul_2si(r, x, 100, m));
  BOTH(erfinv, (x), 2, 5, invertErf(r, x, false, m));
  BOTH(erfcinv, (x), 4, 6, invertErf(r, x, true, m));
  CHECK(float, 1, (sincospif(x, &y, &z), y), mpfr_sinpi(r, x, m));
  CHECK(double, 2, (sincos(x, &y, &z), z), mpfr_cos(r, x, m));
  CHECK(float, 4, erfcxf(x), scaledErfc(r, x, m));
  CHECK(float, 5, normcdff(x), normalDistribution(r, x, m));
  CHECK(float, 6, cyl_bessel_i0(x), besselI0(r, x, m));
  CHECK(double, 6, cyl_bessel_i0(x), besselI0(r, x, m));
  CHECK(float, 2, rhypotf(x, y), length(r, {x, y}, true, m));
  CHECK(float, 3, norm3df(x, y, z), length(r, {x, y, z}, false, m));
  CHECK(float, 2, rnorm4df(x, y, z, x), length(r, {x, y, z, x}, true, m));
  CHECK(double, 2, ({ const double v[3]{x, y, z}; norm(3, v); }), length(r, {x, y, z}, false, m));
  CHECK(double, 2, ({ const double v[3]{x, y, z}; rnorm(3, v); }), length(r, {x, y, z}, true, m));
}

#define CHECK_MODE(suffix, mode, musaMode) \
  CHECK_IN(mode, float, 0, __fadd_##suffix(x, y), mpfr_add(r, x, y, m)); \
  CHECK_IN(mode, float, 0, __fsub_##suffix(x, y), mpfr_sub(r, x, y, m)); \
  CHECK_IN(mode, float, 0, __fmul_##suffix(x, y), mpfr_mul(r, x, y, m)); \
  CHECK_IN(mode, float, 0, __fdiv_##suffix(x, y), mpfr_div(r, x, y, m)); \
  CHECK_IN(mode, float, 0, __frcp_##suffix(x), setReciprocal(r, x, m)); \
  CHECK_IN(mode, float, 0, __fsqrt_##suffix(x), mpfr_sqrt(r, x, m)); \
  CHECK_IN(mode, float, 0, __fmaf_##suffix(x, y, z), mpfr_fma(r, x, y, z, m)); \
  CHECK_IN(mode, double, 0, __dadd_##suffix(x, y), mpfr_add(r, x, y, m)); \
  CHECK_IN(mode, double, 0, __dmul_##suffix(x, y), mpfr_mul(r, x, y, m)); \
  CHECK_IN(mode, double, 0, dsub(x, y, musaMode), mpfr_sub(r, x, y, m)); \
  CHECK_IN(mode, double, 0, fma(x, y, z, musaMode), mpfr_fma(r, x, y, z, m))

void checkRoundingModes() {
  CHECK_MODE(rn, MPFR_RNDN, musaRoundNearest); CHECK_MODE(rz, MPFR_RNDZ, musaRoundZero);
  CHECK_MODE(ru, MPFR_RNDU, musaRoundPosInf); CHECK_MODE(rd, MPFR_RNDD, musaRoundMinInf);
  CHECK(float, 0, __frsqrt_rn(x), reciprocalRoot(r, x, m));
}

#define SIXTEEN_BIT_AS(name, reference) CHECK(T, 0, h##name(x), reference(r, x, m))
#define SIXTEEN_BIT(name) SIXTEEN_BIT_AS(name, mpfr_##name)

template <typename T>
void checkSixteenBits() {
  SIXTEEN_BIT(sin); SIXTEEN_BIT(cos); SIXTEEN_BIT(exp); SIXTEEN_BIT(exp2); SIXTEEN_BIT(exp10);
  SIXTEEN_BIT(log); SIXTEEN_BIT(log2); SIXTEEN_BIT(log10); SIXTEEN_BIT(sqrt); SIXTEEN_BIT(tanh);
  SIXTEEN_BIT_AS(rcp, setReciprocal); SIXTEEN_BIT_AS(rsqrt, reciprocalRoot); SIXTEEN_BIT_AS(rint, mpfr_rint_roundeven);
  SIXTEEN_BIT_AS(ceil, mpfr_rint_ceil); SIXTEEN_BIT_AS(floor, mpfr_rint_floor); SIXTEEN_BIT_AS(trunc, mpfr_rint_trunc);
  CHECK(T, 0, __hdiv(x, y), mpfr_div(r, x, y, m));
  CHECK(T, 0, __hfma(x, y, z), mpfr_fma(r, x, y, z, m));
}
// clang-format on

int main() {
  checkFunctions();
  checkRoundingModes();
  checkSixteenBits<__half>();
  checkSixteenBits<__mt_bfloat16>();
  std::printf("%d of %d functions are within their bounds\n", checked - failed, checked);
  return failed != 0;
}
