// From musaport: CUDA's fp8 conversions that the MUSA Math API Reference does not list, made of
// those that it does. Like CUDA's, they also serve a host compiler.
#if __has_include(<musa_fp8.h>) && !defined(MUSAPORT_SUPPORT_POLYFILL_FP8_H)
#define MUSAPORT_SUPPORT_POLYFILL_FP8_H

#include "enter.h"

#include <musa_bf16.h>
#include <musa_fp16.h>
#include <musa_fp8.h>

#ifdef __MUSACC__
#define MUSAPORT_FP8_FUNCTION __host__ __device__ inline
#else
#define MUSAPORT_FP8_FUNCTION inline
#endif

namespace musaport {

MUSAPORT_FP8_FUNCTION __mt_fp8x2_storage_t fp8_pair(__mt_fp8_storage_t low,
                                                    __mt_fp8_storage_t high) {
  return static_cast<__mt_fp8x2_storage_t>(low | high << 8);
}

/// An inexact result gets an odd last bit, so that rounding it again is as good as rounding once.
MUSAPORT_FP8_FUNCTION float float_rounded_to_odd(double x) {
  float nearest = static_cast<float>(x);
  unsigned bits;
  __builtin_memcpy(&bits, &nearest, sizeof bits);
  if ((bits & 1) == 0 && (x < nearest || x > nearest))
    bits += (x > nearest) == (x > 0) ? 1U : ~0U;
  __builtin_memcpy(&nearest, &bits, sizeof bits);
  return nearest;
}

} // namespace musaport

MUSAPORT_FP8_FUNCTION __mt_fp8_storage_t musaport_cvt_double_to_fp8(
    double x, __musa_saturation_t saturation, __mt_fp8_interpretation_t format) {
  return __musa_cvt_float_to_fp8(musaport::float_rounded_to_odd(x), saturation, format);
}

MUSAPORT_FP8_FUNCTION __mt_fp8x2_storage_t musaport_cvt_double2_to_fp8x2(
    double2 x, __musa_saturation_t saturation, __mt_fp8_interpretation_t format) {
  return musaport::fp8_pair(musaport_cvt_double_to_fp8(x.x, saturation, format),
                            musaport_cvt_double_to_fp8(x.y, saturation, format));
}

MUSAPORT_FP8_FUNCTION __mt_fp8x2_storage_t musaport_cvt_float2_to_fp8x2(
    float2 x, __musa_saturation_t saturation, __mt_fp8_interpretation_t format) {
  return musaport::fp8_pair(__musa_cvt_float_to_fp8(x.x, saturation, format),
                            __musa_cvt_float_to_fp8(x.y, saturation, format));
}

MUSAPORT_FP8_FUNCTION __mt_fp8x2_storage_t musaport_cvt_halfraw2_to_fp8x2(
    __half2_raw x, __musa_saturation_t saturation, __mt_fp8_interpretation_t format) {
  __half_raw low, high;
  low.x = x.x;
  high.x = x.y;
  return musaport::fp8_pair(__musa_cvt_halfraw_to_fp8(low, saturation, format),
                            __musa_cvt_halfraw_to_fp8(high, saturation, format));
}

MUSAPORT_FP8_FUNCTION __mt_fp8x2_storage_t musaport_cvt_bfloat16raw2_to_fp8x2(
    __mt_bfloat162_raw x, __musa_saturation_t saturation, __mt_fp8_interpretation_t format) {
  __mt_bfloat16_raw low, high;
  low.x = x.x;
  high.x = x.y;
  return musaport::fp8_pair(__musa_cvt_bfloat16raw_to_fp8(low, saturation, format),
                            __musa_cvt_bfloat16raw_to_fp8(high, saturation, format));
}

MUSAPORT_FP8_FUNCTION __half_raw musaport_cvt_fp8_to_halfraw(__mt_fp8_storage_t x,
                                                             __mt_fp8_interpretation_t format) {
  const bool isE5m2 = format == __MT_E5M2;
  __half_raw raw;
  raw.x = static_cast<unsigned short>(isE5m2 ? x << 8 : (x & 0x80) << 8 | (x & 0x7F) << 7);
  if ((x & 0x7F) > (isE5m2 ? 0x7C : 0x7E))
    raw.x = 0x7FFF;
  else if (!isE5m2) // Read as a half, those bits are 256 times too small.
    raw = __float2half_rn(__half2float(__half(raw)) * 256);
  return raw;
}

MUSAPORT_FP8_FUNCTION __half2_raw musaport_cvt_fp8x2_to_halfraw2(__mt_fp8x2_storage_t x,
                                                                 __mt_fp8_interpretation_t format) {
  __half2_raw raw;
  raw.x = musaport_cvt_fp8_to_halfraw(static_cast<__mt_fp8_storage_t>(x), format).x;
  raw.y = musaport_cvt_fp8_to_halfraw(static_cast<__mt_fp8_storage_t>(x >> 8), format).x;
  return raw;
}

#include "leave.h"
#endif
