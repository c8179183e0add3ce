#pragma once

#include <musaport/fp128/wide.h>

#include <type_traits>

namespace musaport::fp128 {

#ifdef __SIZEOF_FLOAT128__
using HostQuad = __float128;
#else
using HostQuad = long double; // binary128 on aarch64
#endif

template <typename T>
constexpr bool isHostOnly = std::is_same_v<T, long double> || std::is_same_v<T, HostQuad>;
template <typename T>
constexpr bool isInteger =
    std::is_integral_v<T> || std::is_same_v<T, Uint128> || std::is_same_v<T, __int128_t>;
template <typename T>
constexpr bool isNumber = isInteger<T> || std::is_floating_point_v<T> || isHostOnly<T>;

MUSAPORT_FP128_INLINE constexpr Format binary128() {
  return {112, 15};
}

/// IEEE 754 binary128 in software, laid out as the compilers' own type is.
class alignas(16) Float128 {
public:
  Float128() = default;

  template <typename T, std::enable_if_t<isNumber<T> && !isHostOnly<T>, int> = 0>
  MUSAPORT_FP128_INLINE constexpr Float128(T value) : bits_(bitsOf(value)) {}
  template <typename T, std::enable_if_t<isHostOnly<T>, int> = 0>
  constexpr Float128(T value) : bits_(__builtin_bit_cast(Uint128, static_cast<HostQuad>(value))) {}

  /// Integers are truncated. Out of range they saturate, and NaN gives 0.
  template <typename T, std::enable_if_t<isNumber<T> && !isHostOnly<T>, int> = 0>
  MUSAPORT_FP128_INLINE constexpr operator T() const {
    if constexpr (std::is_same_v<T, bool>)
      return !isZero();
    else if constexpr (std::is_same_v<T, float>)
      return __builtin_bit_cast(float,
                                static_cast<std::uint32_t>(convert(bits_, binary128(), {23, 8})));
    else if constexpr (std::is_same_v<T, double>)
      return __builtin_bit_cast(double, static_cast<Uint64>(convert(bits_, binary128(), {52, 11})));
    else
      return truncated<T>();
  }
  template <typename T, std::enable_if_t<isHostOnly<T>, long> = 0>
  constexpr operator T() const {
    return static_cast<T>(__builtin_bit_cast(HostQuad, bits_));
  }

  MUSAPORT_FP128_INLINE static constexpr Float128 fromBits(Uint128 bits) {
    Float128 result{};
    result.bits_ = bits;
    return result;
  }
  MUSAPORT_FP128_INLINE static constexpr Float128 rounded(const Wide &value) {
    return fromBits(encode(value, binary128()));
  }
  MUSAPORT_FP128_INLINE static constexpr Float128 infinity(bool negative = false) {
    return fromBits(binary128().infinity()).withSign(negative);
  }
  MUSAPORT_FP128_INLINE static constexpr Float128 zero(bool negative = false) {
    return fromBits(0).withSign(negative);
  }
  MUSAPORT_FP128_INLINE static constexpr Float128 nan() {
    return fromBits(binary128().infinity() | binary128().quietBit());
  }

  MUSAPORT_FP128_INLINE constexpr Uint128 bits() const { return bits_; }
  /// The bits without the sign, which order as magnitudes do.
  MUSAPORT_FP128_INLINE constexpr Uint128 magnitude() const { return bits_ & ~bit(127); }
  MUSAPORT_FP128_INLINE constexpr bool isNegative() const { return (bits_ >> 127) != 0; }
  MUSAPORT_FP128_INLINE constexpr bool isZero() const { return magnitude() == 0; }
  MUSAPORT_FP128_INLINE constexpr bool isFinite() const {
    return magnitude() < binary128().infinity();
  }
  MUSAPORT_FP128_INLINE constexpr bool isInfinite() const {
    return magnitude() == binary128().infinity();
  }
  MUSAPORT_FP128_INLINE constexpr bool isNan() const {
    return magnitude() > binary128().infinity();
  }
  MUSAPORT_FP128_INLINE constexpr Float128 withSign(bool negative) const {
    return fromBits(magnitude() | (negative ? bit(127) : 0));
  }
  /// An infinity reads as 2 to the 16384.
  MUSAPORT_FP128_INLINE constexpr Wide widened() const { return decode(bits_, binary128()); }

private:
  MUSAPORT_FP128_INLINE static constexpr Uint128 convert(Uint128 bits, Format from, Format to) {
    const Uint128 magnitude = bits & (from.signBit() - 1);
    if (magnitude < from.infinity())
      return encode(decode(bits, from), to);
    return (magnitude != bits ? to.signBit() : 0) | to.infinity() |
           (magnitude > from.infinity() ? to.quietBit() : 0);
  }

  template <typename T>
  MUSAPORT_FP128_INLINE static constexpr Uint128 bitsOf(T value) {
    if constexpr (std::is_same_v<T, float>) {
      return convert(__builtin_bit_cast(std::uint32_t, value), {23, 8}, binary128());
    } else if constexpr (std::is_same_v<T, double>) {
      return convert(__builtin_bit_cast(Uint64, value), {52, 11}, binary128());
    } else {
      const auto extended = static_cast<Uint128>(value);
      const bool negative = !std::is_same_v<T, Uint128> && (extended >> 127) != 0;
      return encode(fromInteger(negative, negative ? -extended : extended), binary128());
    }
  }

  template <typename T>
  MUSAPORT_FP128_INLINE constexpr T truncated() const {
    constexpr bool isSigned = std::is_signed_v<T> || std::is_same_v<T, __int128_t>;
    constexpr int digits = static_cast<int>(sizeof(T)) * 8 - (isSigned ? 1 : 0);
    const Wide value = widened();
    if (isNan() || value.isBelow(0) || (isNegative() && !isSigned))
      return 0;
    if (!value.isBelow(digits))
      return static_cast<T>((~Uint128{0} >> (128 - digits)) + (isNegative() ? 1U : 0U));
    const Uint128 whole = value.significand.high >> (127 - value.exponent);
    return static_cast<T>(isNegative() ? -whole : whole);
  }

  Uint128 bits_;
};

} // namespace musaport::fp128
