// The single- and double-precision functions. Each comes from the host's C library where that is
// within CUDA's error bounds, and else from libmusart, which computes it in a wider type.
// Clang's __clang_cuda_cmath.h, which is read next, adds the other C++ overloads.
#pragma once

#include <musaport_cpu/math/formats.h>

// clang-format off
#define MUSAPORT_CPU_UNARY(name) \
  MUSAPORT_CPU_DEVICE float name##f(float x) { return __builtin_##name##f(x); } \
  MUSAPORT_CPU_DEVICE double name(double x) { return __builtin_##name(x); }
#define MUSAPORT_CPU_BINARY(name) \
  MUSAPORT_CPU_DEVICE float name##f(float x, float y) { return __builtin_##name##f(x, y); } \
  MUSAPORT_CPU_DEVICE double name(double x, double y) { return __builtin_##name(x, y); }
#define MUSAPORT_CPU_WITH_INTEGER(name, Integer) \
  MUSAPORT_CPU_DEVICE float name##f(float x, Integer n) { return __builtin_##name##f(x, n); } \
  MUSAPORT_CPU_DEVICE double name(double x, Integer n) { return __builtin_##name(x, n); }
#define MUSAPORT_CPU_TO_INTEGER(name, Integer, round) \
  MUSAPORT_CPU_DEVICE Integer name(double x) { return musaport::cpu::toInteger<Integer>(__builtin_##round(x), musaRoundZero); } \
  MUSAPORT_CPU_DEVICE Integer name##f(float x) { return name(static_cast<double>(x)); } \
  MUSAPORT_CPU_DEVICE Integer name(float x) { return name##f(x); }
#define MUSAPORT_CPU_WIDER(name, Name) \
  MUSAPORT_CPU_DEVICE float name##f(float x) { return musaport##Name(x); } \
  MUSAPORT_CPU_DEVICE double name(double x) { return musaport##Name(x); }
#define MUSAPORT_CPU_OVERLOAD(name) MUSAPORT_CPU_DEVICE float name(float x) { return name##f(x); }
#define MUSAPORT_CPU_OVERLOAD2(name, Second) \
  MUSAPORT_CPU_DEVICE float name(float x, Second y) { return name##f(x, y); }

MUSAPORT_CPU_UNARY(acos) MUSAPORT_CPU_UNARY(asin) MUSAPORT_CPU_UNARY(atan) MUSAPORT_CPU_UNARY(ceil)
MUSAPORT_CPU_UNARY(cos) MUSAPORT_CPU_UNARY(exp) MUSAPORT_CPU_UNARY(exp2) MUSAPORT_CPU_UNARY(expm1)
MUSAPORT_CPU_UNARY(fabs) MUSAPORT_CPU_UNARY(floor) MUSAPORT_CPU_UNARY(log) MUSAPORT_CPU_UNARY(log1p)
MUSAPORT_CPU_UNARY(log2) MUSAPORT_CPU_UNARY(logb) MUSAPORT_CPU_UNARY(nearbyint)
MUSAPORT_CPU_UNARY(rint) MUSAPORT_CPU_UNARY(round) MUSAPORT_CPU_UNARY(sin) MUSAPORT_CPU_UNARY(sqrt)
MUSAPORT_CPU_UNARY(tan) MUSAPORT_CPU_UNARY(trunc)

MUSAPORT_CPU_BINARY(atan2) MUSAPORT_CPU_BINARY(copysign) MUSAPORT_CPU_BINARY(fdim)
MUSAPORT_CPU_BINARY(fmod) MUSAPORT_CPU_BINARY(hypot) MUSAPORT_CPU_BINARY(nextafter)
MUSAPORT_CPU_BINARY(pow) MUSAPORT_CPU_BINARY(remainder)

MUSAPORT_CPU_WITH_INTEGER(frexp, int *) MUSAPORT_CPU_WITH_INTEGER(ldexp, int)
MUSAPORT_CPU_WITH_INTEGER(scalbln, long) MUSAPORT_CPU_WITH_INTEGER(scalbn, int)

MUSAPORT_CPU_TO_INTEGER(llrint, long long, rint) MUSAPORT_CPU_TO_INTEGER(llround, long long, round)
MUSAPORT_CPU_TO_INTEGER(lrint, long, rint) MUSAPORT_CPU_TO_INTEGER(lround, long, round)

MUSAPORT_CPU_WIDER(acosh, Acosh) MUSAPORT_CPU_WIDER(asinh, Asinh) MUSAPORT_CPU_WIDER(atanh, Atanh)
MUSAPORT_CPU_WIDER(cbrt, Cbrt) MUSAPORT_CPU_WIDER(cosh, Cosh) MUSAPORT_CPU_WIDER(erf, Erf)
MUSAPORT_CPU_WIDER(erfc, Erfc) MUSAPORT_CPU_WIDER(erfcinv, Erfcinv) MUSAPORT_CPU_WIDER(erfinv, Erfinv)
MUSAPORT_CPU_WIDER(exp10, Exp10) MUSAPORT_CPU_WIDER(lgamma, Lgamma) MUSAPORT_CPU_WIDER(log10, Log10)
MUSAPORT_CPU_WIDER(rcbrt, Rcbrt) MUSAPORT_CPU_WIDER(sinh, Sinh) MUSAPORT_CPU_WIDER(sinpi, Sinpi)
MUSAPORT_CPU_WIDER(cospi, Cospi) MUSAPORT_CPU_WIDER(tanh, Tanh) MUSAPORT_CPU_WIDER(tgamma, Tgamma)

MUSAPORT_CPU_DEVICE float fmaxf(float x, float y) { return musaport::cpu::greater(x, y); }
MUSAPORT_CPU_DEVICE float fminf(float x, float y) { return musaport::cpu::lesser(x, y); }
MUSAPORT_CPU_DEVICE double fmax(double x, double y) { return musaport::cpu::greater(x, y); }
MUSAPORT_CPU_DEVICE double fmin(double x, double y) { return musaport::cpu::lesser(x, y); }
MUSAPORT_CPU_DEVICE float fmaf(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
MUSAPORT_CPU_DEVICE double fma(double x, double y, double z) { return __builtin_fma(x, y, z); }
MUSAPORT_CPU_DEVICE float modff(float x, float *whole) { return __builtin_modff(x, whole); }
MUSAPORT_CPU_DEVICE double modf(double x, double *whole) { return __builtin_modf(x, whole); }
MUSAPORT_CPU_DEVICE float remquof(float x, float y, int *quotient) { return __builtin_remquof(x, y, quotient); }
MUSAPORT_CPU_DEVICE double remquo(double x, double y, int *quotient) { return __builtin_remquo(x, y, quotient); }
MUSAPORT_CPU_DEVICE int ilogb(double x) { return __builtin_isnan(x) || x == 0 ? INT_MIN : __builtin_ilogb(x); }
MUSAPORT_CPU_DEVICE int ilogbf(float x) { return ilogb(static_cast<double>(x)); }
MUSAPORT_CPU_DEVICE float nanf(const char *) { return __builtin_nanf(""); }
MUSAPORT_CPU_DEVICE double nan(const char *) { return __builtin_nan(""); }
MUSAPORT_CPU_DEVICE float rsqrtf(float x) { return 1 / __builtin_sqrt(x); }
MUSAPORT_CPU_DEVICE double rsqrt(double x) { return musaportRsqrt(x); }
MUSAPORT_CPU_DEVICE float erfcxf(float x) { return musaportErfcx(x); }
MUSAPORT_CPU_DEVICE float normcdff(float x) { return musaportErfc(x * -M_SQRT1_2) / 2; }
MUSAPORT_CPU_DEVICE float cyl_bessel_i0(float x) { return musaportBesselI0(x); }
MUSAPORT_CPU_DEVICE double cyl_bessel_i0(double x) { return musaportBesselI0(x); }
MUSAPORT_CPU_DEVICE void sincosf(float x, float *sine, float *cosine) { *sine = sinf(x), *cosine = cosf(x); }
MUSAPORT_CPU_DEVICE void sincos(double x, double *sine, double *cosine) { *sine = sin(x), *cosine = cos(x); }
MUSAPORT_CPU_DEVICE void sincospif(float x, float *sine, float *cosine) { *sine = sinpif(x), *cosine = cospif(x); }
MUSAPORT_CPU_DEVICE void sincospi(double x, double *sine, double *cosine) { *sine = sinpi(x), *cosine = cospi(x); }
MUSAPORT_CPU_DEVICE double copysign(double x, float y) { return __builtin_copysign(x, y); }
MUSAPORT_CPU_DEVICE double copysign(float x, double y) { return __builtin_copysign(x, y); }
MUSAPORT_CPU_DEVICE bool signbit(long double x) { return __builtin_signbit(static_cast<double>(x)); }

MUSAPORT_CPU_OVERLOAD(acosh) MUSAPORT_CPU_OVERLOAD(asinh) MUSAPORT_CPU_OVERLOAD(atanh)
MUSAPORT_CPU_OVERLOAD(cbrt) MUSAPORT_CPU_OVERLOAD(cospi) MUSAPORT_CPU_OVERLOAD(erf)
MUSAPORT_CPU_OVERLOAD(erfc) MUSAPORT_CPU_OVERLOAD(erfcinv) MUSAPORT_CPU_OVERLOAD(erfinv)
MUSAPORT_CPU_OVERLOAD(exp10) MUSAPORT_CPU_OVERLOAD(exp2) MUSAPORT_CPU_OVERLOAD(expm1)
MUSAPORT_CPU_OVERLOAD(lgamma) MUSAPORT_CPU_OVERLOAD(log1p) MUSAPORT_CPU_OVERLOAD(log2)
MUSAPORT_CPU_OVERLOAD(logb) MUSAPORT_CPU_OVERLOAD(nearbyint) MUSAPORT_CPU_OVERLOAD(rcbrt)
MUSAPORT_CPU_OVERLOAD(rint) MUSAPORT_CPU_OVERLOAD(round) MUSAPORT_CPU_OVERLOAD(rsqrt)
MUSAPORT_CPU_OVERLOAD(sinpi) MUSAPORT_CPU_OVERLOAD(tgamma) MUSAPORT_CPU_OVERLOAD(trunc)
MUSAPORT_CPU_OVERLOAD2(copysign, float) MUSAPORT_CPU_OVERLOAD2(fdim, float)
MUSAPORT_CPU_OVERLOAD2(fmax, float) MUSAPORT_CPU_OVERLOAD2(fmin, float)
MUSAPORT_CPU_OVERLOAD2(hypot, float) MUSAPORT_CPU_OVERLOAD2(nextafter, float)
MUSAPORT_CPU_OVERLOAD2(remainder, float) MUSAPORT_CPU_OVERLOAD2(scalbln, long)
MUSAPORT_CPU_OVERLOAD2(scalbn, int)
MUSAPORT_CPU_DEVICE float remquo(float x, float y, int *quotient) { return remquof(x, y, quotient); }
MUSAPORT_CPU_DEVICE int ilogb(float x) { return ilogbf(x); }
MUSAPORT_CPU_DEVICE float fma(float x, float y, float z) { return fmaf(x, y, z); }

// Lengths of vectors. A float's square cannot overflow a double.
MUSAPORT_CPU_DEVICE double norm(int count, const double *values) { return musaportNorm(count, values, 0); }
MUSAPORT_CPU_DEVICE double rnorm(int count, const double *values) { return musaportNorm(count, values, 1); }
namespace musaport::cpu {
MUSAPORT_CPU_DEVICE double length(int count, const float *values) {
  double sum = 0;
  for (int i = 0; i < count; ++i) {
    if (__builtin_isinf(values[i]))
      return __builtin_inf();
    sum += static_cast<double>(values[i]) * values[i];
  }
  return __builtin_sqrt(sum);
}
} // namespace musaport::cpu
MUSAPORT_CPU_DEVICE float normf(int count, const float *values) { return musaport::cpu::length(count, values); }
MUSAPORT_CPU_DEVICE float rnormf(int count, const float *values) { return 1 / musaport::cpu::length(count, values); }
MUSAPORT_CPU_DEVICE float norm4df(float x, float y, float z, float w) { const float all[]{x, y, z, w}; return normf(4, all); }
MUSAPORT_CPU_DEVICE float rnorm4df(float x, float y, float z, float w) { const float all[]{x, y, z, w}; return rnormf(4, all); }
MUSAPORT_CPU_DEVICE float norm3df(float x, float y, float z) { return norm4df(x, y, z, 0); }
MUSAPORT_CPU_DEVICE float rnorm3df(float x, float y, float z) { return rnorm4df(x, y, z, 0); }
MUSAPORT_CPU_DEVICE float rhypotf(float x, float y) { return rnorm4df(x, y, 0, 0); }

MUSAPORT_CPU_DEVICE long long llabs(long long x) { return x < 0 ? 0ULL - x : x; }
MUSAPORT_CPU_DEVICE long labs(long x) { return llabs(x); }
MUSAPORT_CPU_DEVICE int abs(int x) { return llabs(x); }

MUSAPORT_CPU_DEVICE int __finitef(float x) { return __builtin_isfinite(x); }
MUSAPORT_CPU_DEVICE int __isinf(double x) { return __builtin_isinf(x); }
MUSAPORT_CPU_DEVICE int __isinff(float x) { return __builtin_isinf(x); }
MUSAPORT_CPU_DEVICE int __isnan(double x) { return __builtin_isnan(x); }
MUSAPORT_CPU_DEVICE int __isnanf(float x) { return __builtin_isnan(x); }
MUSAPORT_CPU_DEVICE int __signbitf(float x) { return __builtin_signbit(x); }

// The Math API has none of these. Clang's overloads are written over them.
MUSAPORT_CPU_DEVICE int __isfinited(double x) { return __builtin_isfinite(x); }
MUSAPORT_CPU_DEVICE int __signbitd(double x) { return __builtin_signbit(x); }
MUSAPORT_CPU_DEVICE double powi(double x, int n) { return __builtin_pow(x, n); }
MUSAPORT_CPU_DEVICE float powif(float x, int n) { return __builtin_pow(x, n); }

// Functions for the host and the device often call these. The C library has them from glibc 2.42.
#if !__GLIBC_PREREQ(2, 42)
__host__ inline float rsqrtf(float x) { return 1 / __builtin_sqrt(x); }
__host__ inline double rsqrt(double x) { return 1 / __builtin_sqrtl(x); }
#endif
__host__ inline float rsqrt(float x) { return rsqrtf(x); }
// clang-format on

#undef MUSAPORT_CPU_OVERLOAD2
#undef MUSAPORT_CPU_OVERLOAD
#undef MUSAPORT_CPU_WIDER
#undef MUSAPORT_CPU_TO_INTEGER
#undef MUSAPORT_CPU_WITH_INTEGER
#undef MUSAPORT_CPU_BINARY
#undef MUSAPORT_CPU_UNARY
