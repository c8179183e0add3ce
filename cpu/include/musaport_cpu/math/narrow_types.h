// What the classes of fp8, fp6 and fp4 share. A Codec rounds one number to its code and reads it
// back. Lanes are packed from the lowest bits up, `Codec::laneBits` apart.
#pragma once

#include <musa_bf16.h>

namespace musaport {
namespace cpu {

/// Rounds to nearest and saturates, as the classes' constructors do.
template <Format (*format)(), unsigned bits>
struct FormatCodec {
  static constexpr unsigned laneBits = bits;
  static MUSAPORT_CPU_ANYWHERE unsigned toCode(double value) {
    return cpu::encode(value, format(), musaRoundNearest, true);
  }
  static MUSAPORT_CPU_ANYWHERE float toValue(unsigned code) { return decode(code, format()); }
};

// clang-format off
MUSAPORT_CPU_ANYWHERE double widen(__half value) { return static_cast<double>(cpu::valueOf(value)); }
MUSAPORT_CPU_ANYWHERE double widen(__mt_bfloat16 value) { return static_cast<double>(cpu::valueOf(value)); }

template <typename Codec, typename Pair>
MUSAPORT_CPU_ANYWHERE unsigned packPair(const Pair &both) {
  return Codec::toCode(cpu::widen(both.x)) | Codec::toCode(cpu::widen(both.y)) << Codec::laneBits;
}
template <typename Codec>
MUSAPORT_CPU_ANYWHERE float laneValue(unsigned codes, unsigned lane) {
  return Codec::toValue(codes >> lane * Codec::laneBits & ((1U << Codec::laneBits) - 1));
}

// Apart, or a program's call with one of these classes would also find the functions above.
namespace bases {

template <typename Codec>
struct NarrowNumber {
  unsigned char __x;

  NarrowNumber() = default;
#define MUSAPORT_CPU_FROM(T) \
  MUSAPORT_CPU_ANYWHERE explicit NarrowNumber(T value) : __x(static_cast<unsigned char>(Codec::toCode(cpu::widen(value)))) {}
#define MUSAPORT_CPU_TO(T) \
  MUSAPORT_CPU_ANYWHERE explicit operator T() const { return cpu::toInteger<T>(Codec::toValue(__x), musaRoundZero); }
#define MUSAPORT_CPU_INTEGERS(T) MUSAPORT_CPU_FROM(T) MUSAPORT_CPU_FROM(unsigned T) MUSAPORT_CPU_TO(T) MUSAPORT_CPU_TO(unsigned T)
  MUSAPORT_CPU_FROM(__half) MUSAPORT_CPU_FROM(__mt_bfloat16) MUSAPORT_CPU_FROM(float) MUSAPORT_CPU_FROM(double)
  MUSAPORT_CPU_INTEGERS(short) MUSAPORT_CPU_INTEGERS(int) MUSAPORT_CPU_INTEGERS(long) MUSAPORT_CPU_INTEGERS(long long)
  MUSAPORT_CPU_TO(char) MUSAPORT_CPU_TO(signed char) MUSAPORT_CPU_TO(unsigned char)
#undef MUSAPORT_CPU_INTEGERS
#undef MUSAPORT_CPU_TO
#undef MUSAPORT_CPU_FROM
  MUSAPORT_CPU_ANYWHERE explicit operator float() const { return Codec::toValue(__x); }
  MUSAPORT_CPU_ANYWHERE explicit operator double() const { return static_cast<double>(Codec::toValue(__x)); }
  MUSAPORT_CPU_ANYWHERE explicit operator __half() const { return __float2half(Codec::toValue(__x)); }
  MUSAPORT_CPU_ANYWHERE explicit operator __mt_bfloat16() const { return __float2bfloat16(Codec::toValue(__x)); }
  MUSAPORT_CPU_ANYWHERE explicit operator bool() const { return Codec::toValue(__x) != 0; }
};

template <typename Codec, typename Storage>
struct NarrowPair {
  Storage __x;

  NarrowPair() = default;
  MUSAPORT_CPU_ANYWHERE explicit NarrowPair(__half2 both) : __x(static_cast<Storage>(cpu::packPair<Codec>(both))) {}
  MUSAPORT_CPU_ANYWHERE explicit NarrowPair(__mt_bfloat162 both) : __x(static_cast<Storage>(cpu::packPair<Codec>(both))) {}
  MUSAPORT_CPU_ANYWHERE explicit NarrowPair(float2 both) : __x(static_cast<Storage>(cpu::packPair<Codec>(both))) {}
  MUSAPORT_CPU_ANYWHERE explicit NarrowPair(double2 both) : __x(static_cast<Storage>(cpu::packPair<Codec>(both))) {}
  MUSAPORT_CPU_ANYWHERE explicit operator float2() const { return {laneValue<Codec>(__x, 0), laneValue<Codec>(__x, 1)}; }
  MUSAPORT_CPU_ANYWHERE explicit operator __half2() const { return __float22half2_rn(operator float2()); }
  MUSAPORT_CPU_ANYWHERE explicit operator __mt_bfloat162() const { return __float22bfloat162_rn(operator float2()); }
};

template <typename Codec, typename Storage>
struct NarrowQuad {
  Storage __x;

  NarrowQuad() = default;
  MUSAPORT_CPU_ANYWHERE explicit NarrowQuad(__half2 low, __half2 high) : __x(pack(low, high)) {}
  MUSAPORT_CPU_ANYWHERE explicit NarrowQuad(__mt_bfloat162 low, __mt_bfloat162 high) : __x(pack(low, high)) {}
  MUSAPORT_CPU_ANYWHERE explicit NarrowQuad(float4 v) : __x(pack(float2{v.x, v.y}, float2{v.z, v.w})) {}
  MUSAPORT_CPU_ANYWHERE explicit NarrowQuad(double4 v) : __x(pack(double2{v.x, v.y}, double2{v.z, v.w})) {}
  MUSAPORT_CPU_ANYWHERE explicit operator float4() const {
    return {laneValue<Codec>(__x, 0), laneValue<Codec>(__x, 1), laneValue<Codec>(__x, 2), laneValue<Codec>(__x, 3)};
  }

private:
  template <typename Pair>
  static MUSAPORT_CPU_ANYWHERE Storage pack(Pair low, Pair high) {
    return static_cast<Storage>(cpu::packPair<Codec>(low) | cpu::packPair<Codec>(high) << 2 * Codec::laneBits);
  }
};

} // namespace bases
} // namespace cpu
} // namespace musaport

#define MUSAPORT_CPU_NARROW_TYPES(kind, format, ...) \
  struct __mt_##kind##_##format : musaport::cpu::bases::NarrowNumber<__VA_ARGS__> { using NarrowNumber::NarrowNumber; }; \
  struct __mt_##kind##x2_##format : musaport::cpu::bases::NarrowPair<__VA_ARGS__, __mt_##kind##x2_storage_t> { using NarrowPair::NarrowPair; }; \
  struct __mt_##kind##x4_##format : musaport::cpu::bases::NarrowQuad<__VA_ARGS__, __mt_##kind##x4_storage_t> { using NarrowQuad::NarrowQuad; };

// The conversion functions. `Via` is the type that a source is read as, and A and B are the types
// of the two arguments that say how to convert.
#define MUSAPORT_CPU_NARROW_ONE(name, Source, Via, convert, A, B) \
  MUSAPORT_CPU_ANYWHERE unsigned char __musa_cvt_##name(Source x, A a, B b) { \
    return static_cast<unsigned char>(musaport::cpu::convert(musaport::cpu::widen(Via(x)), a, b)); \
  }
#define MUSAPORT_CPU_NARROW_TWO(name, Storage, Source, Via, convert, A, B) \
  MUSAPORT_CPU_ANYWHERE Storage __musa_cvt_##name(Source source, A a, B b) { \
    const Via both(source); \
    return static_cast<Storage>(musaport::cpu::convert(musaport::cpu::widen(both.x), a, b) | \
                                musaport::cpu::convert(musaport::cpu::widen(both.y), a, b) << 4 * sizeof(Storage)); \
  }

// fp4 and fp6 have the same functions. `convert` gives a code, and `formatOf` its Format.
#define MUSAPORT_CPU_FINITE_CONVERSIONS(kind, convert) \
  MUSAPORT_CPU_FINITE_SOURCE(kind, convert, double, double, double, double2, double2) \
  MUSAPORT_CPU_FINITE_SOURCE(kind, convert, float, float, float, float2, float2) \
  MUSAPORT_CPU_FINITE_SOURCE(kind, convert, halfraw, __half_raw, __half, __half2_raw, __half2) \
  MUSAPORT_CPU_FINITE_SOURCE(kind, convert, bfloat16raw, __mt_bfloat16_raw, __mt_bfloat16, __mt_bfloat162_raw, __mt_bfloat162) \
  MUSAPORT_CPU_ANYWHERE __half_raw __musa_cvt_##kind##_to_halfraw(__mt_##kind##_storage_t code, __mt_##kind##_interpretation_t format) { \
    return __float2half(musaport::cpu::decode(code, musaport::cpu::formatOf(format))); \
  } \
  MUSAPORT_CPU_ANYWHERE __half2_raw __musa_cvt_##kind##x2_to_halfraw2(__mt_##kind##x2_storage_t codes, __mt_##kind##_interpretation_t format) { \
    return {__musa_cvt_##kind##_to_halfraw(static_cast<unsigned char>(codes), format).x, \
            __musa_cvt_##kind##_to_halfraw(static_cast<unsigned char>(codes >> 4 * sizeof codes), format).x}; \
  }
#define MUSAPORT_CPU_FINITE_SOURCE(kind, convert, name, One, ViaOne, Two, ViaTwo) \
  MUSAPORT_CPU_NARROW_ONE(name##_to_##kind, One, ViaOne, convert, __mt_##kind##_interpretation_t, musaRoundMode) \
  MUSAPORT_CPU_NARROW_TWO(name##2_to_##kind##x2, __mt_##kind##x2_storage_t, Two, ViaTwo, convert, __mt_##kind##_interpretation_t, musaRoundMode)
// clang-format on
