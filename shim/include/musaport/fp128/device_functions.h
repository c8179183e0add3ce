// Makes `__float128` and the __mt_fp128_* functions mean the software type and its functions.
#pragma once

#include <musaport/fp128/trigonometric.h>

// These mention the compiler's own __float128, so they must be read before it is redefined.
#include <cmath>
#include <cstdlib>
#include <limits>
#if __cplusplus > 201703L
#include <numbers>
#endif

#define __float128 musaport_float128
using musaport_float128 = musaport::fp128::Float128;

// Over CUDA the __mt_ names are macros for CUDA's, so the definitions bear CUDA's names there.
#ifndef MUSAPORT_FP128_NAME
#define MUSAPORT_FP128_NAME(name) __nv_fp128_##name
#endif

#define MUSAPORT_FP128_UNARY(name)                                                                 \
  __host__ __device__ inline __float128 MUSAPORT_FP128_NAME(name)(__float128 x) {                  \
    return musaport::fp128::name(x);                                                               \
  }
#define MUSAPORT_FP128_BINARY(name, result)                                                        \
  __host__ __device__ inline __float128 MUSAPORT_FP128_NAME(name)(__float128 x, __float128 y) {    \
    return result;                                                                                 \
  }

MUSAPORT_FP128_UNARY(sqrt)
MUSAPORT_FP128_UNARY(sin)
MUSAPORT_FP128_UNARY(cos)
MUSAPORT_FP128_UNARY(tan)
MUSAPORT_FP128_UNARY(asin)
MUSAPORT_FP128_UNARY(acos)
MUSAPORT_FP128_UNARY(atan)
MUSAPORT_FP128_UNARY(sinh)
MUSAPORT_FP128_UNARY(cosh)
MUSAPORT_FP128_UNARY(tanh)
MUSAPORT_FP128_UNARY(asinh)
MUSAPORT_FP128_UNARY(acosh)
MUSAPORT_FP128_UNARY(atanh)
MUSAPORT_FP128_UNARY(exp)
MUSAPORT_FP128_UNARY(exp2)
MUSAPORT_FP128_UNARY(exp10)
MUSAPORT_FP128_UNARY(expm1)
MUSAPORT_FP128_UNARY(log)
MUSAPORT_FP128_UNARY(log2)
MUSAPORT_FP128_UNARY(log10)
MUSAPORT_FP128_UNARY(log1p)
MUSAPORT_FP128_UNARY(trunc)
MUSAPORT_FP128_UNARY(floor)
MUSAPORT_FP128_UNARY(ceil)
MUSAPORT_FP128_UNARY(round)
MUSAPORT_FP128_UNARY(rint)
MUSAPORT_FP128_UNARY(fabs)
MUSAPORT_FP128_BINARY(add, (x + y))
MUSAPORT_FP128_BINARY(sub, (x - y))
MUSAPORT_FP128_BINARY(mul, (x * y))
MUSAPORT_FP128_BINARY(div, (x / y))
MUSAPORT_FP128_BINARY(pow, musaport::fp128::pow(x, y))
MUSAPORT_FP128_BINARY(hypot, musaport::fp128::hypot(x, y))
MUSAPORT_FP128_BINARY(remainder, musaport::fp128::remainder(x, y))
MUSAPORT_FP128_BINARY(fmod, musaport::fp128::fmod(x, y))
MUSAPORT_FP128_BINARY(copysign, musaport::fp128::copysign(x, y))
MUSAPORT_FP128_BINARY(fmax, musaport::fp128::fmax(x, y))
MUSAPORT_FP128_BINARY(fmin, musaport::fp128::fmin(x, y))
MUSAPORT_FP128_BINARY(fdim, musaport::fp128::fdim(x, y))
#undef MUSAPORT_FP128_UNARY
#undef MUSAPORT_FP128_BINARY

__host__ __device__ inline __float128 MUSAPORT_FP128_NAME(fma)(__float128 x, __float128 y,
                                                               __float128 z) {
  return musaport::fp128::fma(x, y, z);
}

__host__ __device__ inline __float128 MUSAPORT_FP128_NAME(frexp)(__float128 x, int *exponent) {
  return musaport::fp128::frexp(x, exponent);
}

__host__ __device__ inline __float128 MUSAPORT_FP128_NAME(modf)(__float128 x, __float128 *whole) {
  return musaport::fp128::modf(x, whole);
}

__host__ __device__ inline __float128 MUSAPORT_FP128_NAME(ldexp)(__float128 x, int exponent) {
  return musaport::fp128::ldexp(x, exponent);
}

__host__ __device__ inline int MUSAPORT_FP128_NAME(ilogb)(__float128 x) {
  return musaport::fp128::ilogb(x);
}

__host__ __device__ inline int MUSAPORT_FP128_NAME(isnan)(__float128 x) {
  return x.isNan();
}

__host__ __device__ inline int MUSAPORT_FP128_NAME(isunordered)(__float128 x, __float128 y) {
  return musaport::fp128::isunordered(x, y);
}
