// From musaport: half-precision values in PTX's integer registers.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_FP16_H)
#define MUSAPORT_SUPPORT_FP16_H

#include "floats.h"
#include "halves.h"

#include "enter.h"
#ifdef __MUSACC__

#include <musa_fp16.h>

namespace musaport {

template <typename T>
MUSAPORT_INLINE __half f16(T x) {
  return musaport::as<__half>(x);
}
template <typename T>
MUSAPORT_INLINE __half2 f16x2(T x) {
  return musaport::as<__half2>(x);
}

MUSAPORT_INLINE __half ftz(__half x) {
  return u32(x) & 0x7C00 ? x : f16(u32(x) & 0x8000);
}
MUSAPORT_INLINE __half2 ftz(__half2 x) {
  return f16x2(u32(ftz(f16(x))) | u32(ftz(f16(u32(x) >> 16))) << 16);
}

MUSAPORT_DEVICE __half relu(__half x) {
  return __hmax_nan(x, f16(0));
}
MUSAPORT_DEVICE __half2 relu(__half2 x) {
  return __hmax2_nan(x, f16x2(0));
}

/// Two fp8 numbers, widened. Each is exact as a half.
MUSAPORT_INLINE __half2 e5m2x2_to_half2(unsigned short x) {
  return f16x2((x & 0xFFU) << 8 | (x & 0xFF00U) << 16);
}
MUSAPORT_INLINE __half e4m3_to_half(unsigned char x) {
  // Read as a half, these bits are 256 times too small.
  const float scaled = __half2float(f16((x & 0x80U) << 8 | (x & 0x7FU) << 7));
  return (x & 0x7F) == 0x7F ? f16(0x7FFF) : __float2half_rn(scaled * 256);
}
MUSAPORT_INLINE __half2 e4m3x2_to_half2(unsigned short x) {
  return f16x2(u32(e4m3_to_half(u8(x))) | u32(e4m3_to_half(u8(x >> 8))) << 16);
}

// Under names of their own, since musaport_ftz and musaport_relu see only the overloads for floats.
template <typename Half>
MUSAPORT_INLINE Half half_ftz(Half x) {
  return musaport::ftz(x);
}
/// A result under .ftz, given the same operation with a result twice as large; see ftz_result.
MUSAPORT_INLINE __half half_ftz_result(__half result, __half doubled) {
  return (u32(doubled) & 0x7FFF) < 0x0800 ? f16(u32(result) & 0x8000) : musaport::ftz(result);
}
MUSAPORT_INLINE __half2 half_ftz_result(__half2 result, __half2 doubled) {
  return f16x2(u32(half_ftz_result(f16(result), f16(doubled))) |
               u32(half_ftz_result(f16(u32(result) >> 16), f16(u32(doubled) >> 16))) << 16);
}
template <typename Half>
MUSAPORT_DEVICE Half half_relu(Half x) {
  return musaport::relu(x);
}

} // namespace musaport

#endif

MUSAPORT_TYPE(f16, __half)
MUSAPORT_TYPE(f16x2, __half2)

MUSAPORT_EXPORT(f16)
MUSAPORT_EXPORT(f16x2)
MUSAPORT_EXPORT(e5m2x2_to_half2)
MUSAPORT_EXPORT(e4m3x2_to_half2)
MUSAPORT_EXPORT(half_ftz)
MUSAPORT_EXPORT(half_ftz_result)
MUSAPORT_EXPORT(half_relu)

MUSAPORT_INTRINSIC(half2float)
MUSAPORT_INTRINSIC(half22float2)
MUSAPORT_INTRINSIC(double2half)
MUSAPORT_INTRINSIC(floats2half2_rn)
MUSAPORT_INTRINSIC(halves2half2)
MUSAPORT_INTRINSIC(low2half)
MUSAPORT_INTRINSIC(high2half)

MUSAPORT_ROUNDED(float2half)
MUSAPORT_ROUNDED(int2half)
MUSAPORT_ROUNDED(uint2half)
MUSAPORT_ROUNDED(ll2half)
MUSAPORT_ROUNDED(ull2half)

#include "leave.h"
#endif
