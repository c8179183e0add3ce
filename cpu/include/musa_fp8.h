#if defined(__cplusplus) && !defined(__MUSA_FP8_H__)
#define __MUSA_FP8_H__
#define __MUSA_FP8_TYPES_EXIST__

extern "C++" {
#include <musaport_cpu/math/narrow_types.h>

typedef unsigned char __mt_fp8_storage_t;
typedef unsigned short __mt_fp8x2_storage_t;
typedef unsigned int __mt_fp8x4_storage_t;
enum __musa_saturation_t { __MT_NOSAT, __MT_SATFINITE };
enum __mt_fp8_interpretation_t { __MT_E4M3, __MT_E5M2 };

namespace musaport {
namespace cpu {

MUSAPORT_CPU_ANYWHERE unsigned toFp8(double value, __musa_saturation_t saturation,
                                     __mt_fp8_interpretation_t format) {
  return cpu::encode(value, format == __MT_E4M3 ? e4m3() : e5m2(), musaRoundNearest,
                     saturation == __MT_SATFINITE);
}

/// e8m0 is a float's exponent field alone, in which 0 means 2^-127 and 255 NaN. It has no sign.
MUSAPORT_CPU_ANYWHERE unsigned toE8m0(double value, __musa_saturation_t saturation,
                                      musaRoundMode mode) {
  if (__builtin_isnan(value))
    return 0xFF;
  const double magnitude = __builtin_fabs(value);
  const unsigned long long unit = 1ULL << 52;
  const unsigned long long carry = mode == musaRoundPosInf    ? unit - 1
                                   : mode == musaRoundNearest ? unit / 2
                                                              : 0;
  const int code =
      static_cast<int>((cpu::bitCast<unsigned long long>(magnitude) + carry) / unit) - 1023 + 127;
  if (code < 0xFF)
    return code < 0 ? 0 : static_cast<unsigned>(code);
  return saturation == __MT_SATFINITE || (carry == 0 && __builtin_isfinite(value)) ? 0xFE : 0xFF;
}

MUSAPORT_CPU_ANYWHERE unsigned short e8m0ToBf16(unsigned code) {
  return static_cast<unsigned short>(code == 0 ? 0x40 : code == 0xFF ? bf16().nan : code << 7);
}

/// The classes of e8m0 round up, so that a scale is never too small.
struct E8m0Codec {
  static constexpr unsigned laneBits = 8;
  static MUSAPORT_CPU_ANYWHERE unsigned toCode(double value) {
    return cpu::toE8m0(value, __MT_SATFINITE, musaRoundPosInf);
  }
  static MUSAPORT_CPU_ANYWHERE float toValue(unsigned code) {
    return decode(e8m0ToBf16(code), bf16());
  }
};

} // namespace cpu
} // namespace musaport

// clang-format off
MUSAPORT_CPU_NARROW_TYPES(fp8, e4m3, musaport::cpu::FormatCodec<musaport::cpu::e4m3, 8>)
MUSAPORT_CPU_NARROW_TYPES(fp8, e5m2, musaport::cpu::FormatCodec<musaport::cpu::e5m2, 8>)
MUSAPORT_CPU_NARROW_TYPES(fp8, e8m0, musaport::cpu::E8m0Codec)

#define MUSAPORT_CPU_TO_FP8(make, ...) make(__VA_ARGS__, toFp8, __musa_saturation_t, __mt_fp8_interpretation_t)
MUSAPORT_CPU_TO_FP8(MUSAPORT_CPU_NARROW_ONE, float_to_fp8, float, float)
MUSAPORT_CPU_TO_FP8(MUSAPORT_CPU_NARROW_ONE, halfraw_to_fp8, __half_raw, __half)
MUSAPORT_CPU_TO_FP8(MUSAPORT_CPU_NARROW_ONE, bfloat16raw_to_fp8, __mt_bfloat16_raw, __mt_bfloat16)
MUSAPORT_CPU_TO_FP8(MUSAPORT_CPU_NARROW_TWO, float2_to_fp8x2, __mt_fp8x2_storage_t, float2, float2)
#undef MUSAPORT_CPU_TO_FP8

#define MUSAPORT_CPU_TO_E8M0(make, ...) make(__VA_ARGS__, toE8m0, __musa_saturation_t, musaRoundMode)
MUSAPORT_CPU_TO_E8M0(MUSAPORT_CPU_NARROW_ONE, double_to_e8m0, double, double)
MUSAPORT_CPU_TO_E8M0(MUSAPORT_CPU_NARROW_ONE, float_to_e8m0, float, float)
MUSAPORT_CPU_TO_E8M0(MUSAPORT_CPU_NARROW_ONE, bfloat16raw_to_e8m0, __mt_bfloat16_raw, __mt_bfloat16)
MUSAPORT_CPU_TO_E8M0(MUSAPORT_CPU_NARROW_TWO, double2_to_e8m0x2, __mt_fp8x2_storage_t, double2, double2)
MUSAPORT_CPU_TO_E8M0(MUSAPORT_CPU_NARROW_TWO, float2_to_e8m0x2, __mt_fp8x2_storage_t, float2, float2)
MUSAPORT_CPU_TO_E8M0(MUSAPORT_CPU_NARROW_TWO, bfloat162raw_to_e8m0x2, __mt_fp8x2_storage_t, __mt_bfloat162_raw, __mt_bfloat162)
#undef MUSAPORT_CPU_TO_E8M0

MUSAPORT_CPU_ANYWHERE __mt_bfloat16_raw __musa_cvt_e8m0_to_bf16raw(__mt_fp8_storage_t code) { return {musaport::cpu::e8m0ToBf16(code)}; }
MUSAPORT_CPU_ANYWHERE __mt_bfloat162_raw __musa_cvt_e8m0x2_to_bf162raw(__mt_fp8x2_storage_t codes) {
  return {musaport::cpu::e8m0ToBf16(codes % 256U), musaport::cpu::e8m0ToBf16(codes / 256U)};
}
// clang-format on

MUSAPORT_CPU_ANYWHERE __mt_fp8x4_storage_t __musa_cvt_float4_to_fp8x4(
    float4 v, __musa_saturation_t saturation, __mt_fp8_interpretation_t format) {
  const __mt_fp8x4_storage_t high = __musa_cvt_float2_to_fp8x2({v.z, v.w}, saturation, format);
  return high << 16 | __musa_cvt_float2_to_fp8x2({v.x, v.y}, saturation, format);
}
}

#endif
