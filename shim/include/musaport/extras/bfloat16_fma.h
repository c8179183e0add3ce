// The fused bf16 operations, which CUDA has only from sm_80.
#pragma once

#include <cstring>

namespace musaport {

/// Correctly rounded.
template <typename = void>
__host__ __device__ inline __nv_bfloat16 fmaBfloat16(__nv_bfloat16 a, __nv_bfloat16 b,
                                                     __nv_bfloat16 c) {
  const double product = static_cast<double>(__bfloat162float(a)) * __bfloat162float(b);
  const double addend = __bfloat162float(c);
  double sum = product + addend;
  // The product is exact, and so is this error of the sum. Rounding an inexact sum to odd keeps
  // the second rounding from mistaking it for a tie.
  const double addendPart = sum - product;
  const double error = (product - (sum - addendPart)) + (addend - addendPart);
  unsigned long long bits = 0;
  memcpy(&bits, &sum, sizeof bits);
  if ((error < 0 || error > 0) && bits % 2 == 0)
    bits = (error < 0) == (sum < 0) ? bits + 1 : bits - 1;
  memcpy(&sum, &bits, sizeof sum);
  return __double2bfloat16(sum);
}

/// To [0, 1]; NaN gives +0.
template <typename = void>
__host__ __device__ inline __nv_bfloat16 saturateBfloat16(__nv_bfloat16 value) {
  constexpr unsigned short one = 0x3F80;
  constexpr unsigned short infinity = 0x7F80;
  __nv_bfloat16_raw raw = value;
  raw.x = raw.x > infinity ? static_cast<unsigned short>(0) : raw.x > one ? one : raw.x;
  return raw;
}

/// Negative values give +0; NaN stays.
template <typename = void>
__host__ __device__ inline __nv_bfloat16 rectifyBfloat16(__nv_bfloat16 value) {
  __nv_bfloat16_raw raw = value;
  if (raw.x >= 0x8000 && raw.x <= 0xFF80)
    raw.x = 0;
  return raw;
}

} // namespace musaport

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800

#define MUSAPORT_BF16_FMA(scalar, pair, finish)                                                    \
  template <typename = void>                                                                       \
  __device__ inline __nv_bfloat16 scalar(__nv_bfloat16 a, __nv_bfloat16 b, __nv_bfloat16 c) {      \
    return finish(musaport::fmaBfloat16(a, b, c));                                                 \
  }                                                                                                \
  template <typename = void>                                                                       \
  __device__ inline __nv_bfloat162 pair(__nv_bfloat162 a, __nv_bfloat162 b, __nv_bfloat162 c) {    \
    return {scalar(a.x, b.x, c.x), scalar(a.y, b.y, c.y)};                                         \
  }

MUSAPORT_BF16_FMA(__hfma, __hfma2, __nv_bfloat16)
MUSAPORT_BF16_FMA(__hfma_sat, __hfma2_sat, musaport::saturateBfloat16)
MUSAPORT_BF16_FMA(__hfma_relu, __hfma2_relu, musaport::rectifyBfloat16)
#undef MUSAPORT_BF16_FMA

/// Two fused operations for each part, in the order that gives sm_80's results.
template <typename = void>
__device__ inline __nv_bfloat162 __hcmadd(__nv_bfloat162 a, __nv_bfloat162 b, __nv_bfloat162 c) {
  const __nv_bfloat16 negated = __ushort_as_bfloat16(__bfloat16_as_ushort(a.y) ^ 0x8000U);
  return __hfma2(__nv_bfloat162(negated, a.y), __nv_bfloat162(b.y, b.x),
                 __hfma2(__nv_bfloat162(a.x, a.x), b, c));
}

#endif
