// From musaport: PTX's float modifiers and instructions that have no Math API call.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_FLOATS_H)
#define MUSAPORT_SUPPORT_FLOATS_H

#include "bits.h"

#include "enter.h"
#ifdef __MUSACC__

namespace musaport {

// A subnormal number becomes a zero of its sign.
MUSAPORT_INLINE float ftz(float x) {
  return u32(x) & 0x7F800000 ? x : f32(u32(x) & 0x80000000);
}
MUSAPORT_INLINE double ftz(double x) {
  return u64(x) >> 52 & 0x7FF ? x : f64(u64(x) >> 63 << 63);
}

/// A result under .ftz, given the same operation with a result twice as large. NVIDIA rounds to 24
/// bits before it flushes, so it also flushes some results that IEEE 754 rounds up to 2^-126.
MUSAPORT_INLINE float ftz_result(float result, float doubled) {
  return (u32(doubled) & 0x7FFFFFFF) < 0x01000000 ? f32(u32(result) & 0x80000000) : result;
}

// These read bits, so that fast-math flags cannot assume the answer.
MUSAPORT_INLINE bool is_nan(float x) {
  return u32(x) << 1 > 0xFF000000;
}
MUSAPORT_INLINE bool is_nan(double x) {
  return u64(x) << 1 > 0xFFE0000000000000;
}
MUSAPORT_INLINE bool is_finite(float x) {
  return u32(x) << 1 < 0xFF000000;
}
MUSAPORT_INLINE bool is_finite(double x) {
  return u64(x) << 1 < 0xFFE0000000000000;
}
template <typename T>
MUSAPORT_INLINE bool is_infinite(T x) {
  return !musaport::is_finite(x) && !musaport::is_nan(x);
}
template <typename T>
MUSAPORT_INLINE bool is_subnormal(T x) {
  return musaport::u64(musaport::ftz(x)) != musaport::u64(x);
}
/// As in PTX, zeros count.
template <typename T>
MUSAPORT_INLINE bool is_normal(T x) {
  return musaport::is_finite(x) && !musaport::is_subnormal(x);
}

template <typename T>
MUSAPORT_INLINE bool unordered(T a, T b) {
  return musaport::is_nan(a) || musaport::is_nan(b);
}
template <typename T>
MUSAPORT_INLINE bool less_or_greater(T a, T b) {
  return a < b || a > b;
}

MUSAPORT_DEVICE float min_nan(float a, float b) {
  return unordered(a, b) ? f32(0x7FFFFFFF) : fminf(a, b);
}
MUSAPORT_DEVICE float max_nan(float a, float b) {
  return unordered(a, b) ? f32(0x7FFFFFFF) : fmaxf(a, b);
}
MUSAPORT_DEVICE float relu(float x) {
  return max_nan(x, 0.0F);
}

/// Clamps to the range from -largest to largest. NaN stays.
MUSAPORT_INLINE float clamp_finite(float x, float largest) {
  return x > largest ? largest : x < -largest ? -largest : x;
}

// Rounding to tf32: to nearest with ties away or to even, and towards zero.
MUSAPORT_INLINE float cut_to_tf32(float x, unsigned added) {
  return f32((is_nan(x) ? 0x7FFFFFFF : u32(x) + added) & 0xFFFFE000);
}
// .rna only cuts a NaN's low bits off, so one with no other payload becomes infinite.
MUSAPORT_INLINE float tf32_rna(float x) {
  return f32((u32(x) + (is_nan(x) ? 0 : 0x1000)) & 0xFFFFE000);
}
MUSAPORT_INLINE float tf32_rna_finite(float x) {
  return is_finite(tf32_rna(x)) ? tf32_rna(x) : f32(u32(tf32_rna(x)) - 0x2000);
}
MUSAPORT_INLINE float tf32_rn(float x) {
  return cut_to_tf32(x, 0xFFF + (u32(x) >> 13 & 1));
}
MUSAPORT_INLINE float tf32_rz(float x) {
  return cut_to_tf32(x, 0);
}

} // namespace musaport

#endif

MUSAPORT_EXPORT(ftz)
MUSAPORT_EXPORT(ftz_result)
MUSAPORT_EXPORT(is_nan)
MUSAPORT_EXPORT(is_finite)
MUSAPORT_EXPORT(is_infinite)
MUSAPORT_EXPORT(is_subnormal)
MUSAPORT_EXPORT(is_normal)
MUSAPORT_EXPORT(unordered)
MUSAPORT_EXPORT(less_or_greater)
MUSAPORT_EXPORT(min_nan)
MUSAPORT_EXPORT(max_nan)
MUSAPORT_EXPORT(relu)
MUSAPORT_EXPORT(clamp_finite)
MUSAPORT_EXPORT(tf32_rna)
MUSAPORT_EXPORT(tf32_rna_finite)
MUSAPORT_EXPORT(tf32_rn)
MUSAPORT_EXPORT(tf32_rz)

MUSAPORT_LIBRARY(fabs)
MUSAPORT_LIBRARY(fabsf)
MUSAPORT_LIBRARY(copysign)
MUSAPORT_LIBRARY(copysignf)
MUSAPORT_LIBRARY(fmin)
MUSAPORT_LIBRARY(fminf)
MUSAPORT_LIBRARY(fmax)
MUSAPORT_LIBRARY(fmaxf)
MUSAPORT_LIBRARY(rint)
MUSAPORT_LIBRARY(rintf)
MUSAPORT_LIBRARY(trunc)
MUSAPORT_LIBRARY(truncf)
MUSAPORT_LIBRARY(floor)
MUSAPORT_LIBRARY(floorf)
MUSAPORT_LIBRARY(ceil)
MUSAPORT_LIBRARY(ceilf)
MUSAPORT_LIBRARY(sqrt)
MUSAPORT_LIBRARY(sqrtf)
MUSAPORT_LIBRARY(rsqrt)
MUSAPORT_LIBRARY(rsqrtf)
MUSAPORT_LIBRARY(exp2f)
MUSAPORT_LIBRARY(log2f)
MUSAPORT_LIBRARY(sinf)
MUSAPORT_LIBRARY(cosf)
MUSAPORT_LIBRARY(tanhf)

MUSAPORT_INTRINSIC(saturatef)
MUSAPORT_INTRINSIC(fdividef)
MUSAPORT_INTRINSIC(int2double_rn)
MUSAPORT_INTRINSIC(uint2double_rn)

MUSAPORT_ROUNDED(fadd)
MUSAPORT_ROUNDED(fsub)
MUSAPORT_ROUNDED(fmul)
MUSAPORT_ROUNDED(fdiv)
MUSAPORT_ROUNDED(frcp)
MUSAPORT_ROUNDED(fsqrt)
MUSAPORT_ROUNDED(fmaf)
MUSAPORT_ROUNDED(dadd)
MUSAPORT_ROUNDED(dsub)
MUSAPORT_ROUNDED(dmul)
MUSAPORT_ROUNDED(fma)
MUSAPORT_ROUNDED(double2float)
MUSAPORT_ROUNDED(ll2double)
MUSAPORT_ROUNDED(ull2double)
MUSAPORT_ROUNDED(float2int)
MUSAPORT_ROUNDED(double2int)
MUSAPORT_ROUNDED(int2float)
MUSAPORT_ROUNDED(float2uint)
MUSAPORT_ROUNDED(double2uint)
MUSAPORT_ROUNDED(uint2float)
MUSAPORT_ROUNDED(float2ll)
MUSAPORT_ROUNDED(double2ll)
MUSAPORT_ROUNDED(ll2float)
MUSAPORT_ROUNDED(float2ull)
MUSAPORT_ROUNDED(double2ull)
MUSAPORT_ROUNDED(ull2float)

#include "leave.h"
#endif
