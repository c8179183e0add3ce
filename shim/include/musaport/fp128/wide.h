#pragma once

#include <musaport/fp128/uint256.h>

namespace musaport::fp128 {

/// A finite number with a 256-bit significand and an exponent that does not overflow.
///
/// Every fp128 function computes in it and rounds once. Operations truncate and keep a sticky last
/// bit, so a sum, product, quotient, root or fused multiply-add of binary128 values rounds
/// correctly.
struct Wide {
  bool negative = false;
  /// The exponent of the significand's top bit, which is set unless the number is zero.
  int exponent = 0;
  Uint256 significand;

  MUSAPORT_FP128_INLINE constexpr bool isZero() const { return significand.isZero(); }
  /// Whether the magnitude is below 2 to the `power`.
  MUSAPORT_FP128_INLINE constexpr bool isBelow(int power) const {
    return isZero() || exponent < power;
  }
};

/// `significand` times 2 to the (`exponent` - 255).
MUSAPORT_FP128_INLINE constexpr Wide normalized(bool negative, int exponent,
                                                const Uint256 &significand) {
  if (significand.isZero())
    return {negative, 0, {}};
  const int shift =
      significand.high != 0 ? leadingZeros(significand.high) : 128 + leadingZeros(significand.low);
  return {negative, exponent - shift, significand << shift};
}

/// `magnitude` times 2 to the `power`.
MUSAPORT_FP128_INLINE constexpr Wide fromInteger(bool negative, Uint128 magnitude, int power = 0) {
  return normalized(negative, power + 127, {magnitude, 0});
}

MUSAPORT_FP128_INLINE constexpr Wide wide(int value) {
  return fromInteger(value < 0, static_cast<Uint128>(value < 0 ? -value : value));
}

MUSAPORT_FP128_INLINE constexpr Wide withSign(Wide a, bool negative) {
  a.negative = negative;
  return a;
}

MUSAPORT_FP128_INLINE constexpr Wide scaled(Wide a, int power) {
  a.exponent += power;
  return a;
}

MUSAPORT_FP128_INLINE constexpr bool isSmaller(const Wide &a, const Wide &b) {
  if (a.isZero() || b.isZero())
    return !b.isZero();
  return a.exponent != b.exponent ? a.exponent < b.exponent : a.significand < b.significand;
}

MUSAPORT_FP128_INLINE constexpr Wide operator-(const Wide &a) {
  return withSign(a, !a.negative);
}

MUSAPORT_FP128_CALL constexpr Wide operator+(const Wide &a, const Wide &b) {
  const Wide &large = isSmaller(a, b) ? b : a;
  const Wide &small = isSmaller(a, b) ? a : b;
  // One bit of room for the carry.
  const Uint256 top = shiftRightSticky(large.significand, 1);
  const Uint256 aligned =
      small.isZero() ? Uint256{}
                     : shiftRightSticky(small.significand, large.exponent - small.exponent + 1);
  const Uint256 sum = a.negative == b.negative ? top + aligned : top - aligned;
  return normalized(sum.isZero() ? a.negative && b.negative : large.negative, large.exponent + 1,
                    sum);
}

MUSAPORT_FP128_INLINE constexpr Wide operator-(const Wide &a, const Wide &b) {
  return a + -b;
}

/// Exact for factors of 128 bits; otherwise good to 250.
MUSAPORT_FP128_CALL constexpr Wide operator*(const Wide &a, const Wide &b) {
  const Uint256 product = fullProduct(a.significand.high, b.significand.high) +
                          Uint256{0, fullProduct(a.significand.high, b.significand.low).high} +
                          Uint256{0, fullProduct(a.significand.low, b.significand.high).high};
  return normalized(a.negative != b.negative, a.exponent + b.exponent + 1, product);
}

/// How many bits quotients and series are carried to: 113, 15 that pow loses, and some to spare.
constexpr int workingBits = 160;

/// `b` is not zero.
MUSAPORT_FP128_CALL constexpr Wide operator/(const Wide &a, const Wide &b) {
  const Uint256 divisor = b.significand >> 1;
  Uint256 remainder = a.significand >> 1;
  Uint256 quotient;
  for (int i = 0; i < workingBits; ++i) {
    quotient = quotient << 1;
    if (!(remainder < divisor)) {
      remainder = remainder - divisor;
      quotient.low |= 1U;
    }
    remainder = remainder << 1;
  }
  quotient.low |= remainder.isZero() ? 0U : 1U;
  return normalized(a.negative != b.negative, a.exponent - b.exponent + 256 - workingBits,
                    quotient);
}

/// Much faster than the general quotient, for the terms of series.
MUSAPORT_FP128_CALL constexpr Wide operator/(const Wide &a, unsigned divisor) {
  Uint256 digits = a.significand;
  Uint64 remainder = 0;
  for (int i = 0; i < 8; ++i) {
    const Uint64 part = remainder << 32 | static_cast<Uint64>(digits.high >> 96);
    digits = digits << 32;
    digits.low |= part / divisor;
    remainder = part % divisor;
  }
  return normalized(a.negative, a.exponent, digits);
}

/// The root of the magnitude, to 128 bits. The sign is kept.
MUSAPORT_FP128_CALL constexpr Wide squareRoot(const Wide &a) {
  const int shift = a.exponent % 2 == 0 ? 1 : 0;
  Uint256 remainder = a.significand >> shift;
  Uint256 root;
  for (Uint256 place{bit(126), 0}; !place.isZero(); place = place >> 2) {
    const Uint256 trial = root + place;
    root = root >> 1;
    if (!(remainder < trial)) {
      remainder = remainder - trial;
      root = root + place;
    }
  }
  return normalized(a.negative, (a.exponent + shift - 1) / 2,
                    {root.low, remainder.isZero() ? 0U : 1U});
}

/// An IEEE 754 binary format.
struct Format {
  int fractionBits;
  int exponentBits;

  MUSAPORT_FP128_INLINE constexpr int bias() const { return (1 << (exponentBits - 1)) - 1; }
  MUSAPORT_FP128_INLINE constexpr Uint128 signBit() const {
    return bit(fractionBits + exponentBits);
  }
  MUSAPORT_FP128_INLINE constexpr Uint128 infinity() const { return signBit() - bit(fractionBits); }
  MUSAPORT_FP128_INLINE constexpr Uint128 quietBit() const { return bit(fractionBits - 1); }
};

/// The bits must be those of a finite value.
MUSAPORT_FP128_INLINE constexpr Wide decode(Uint128 bits, Format format) {
  const auto field = static_cast<int>((bits & format.infinity()) >> format.fractionBits);
  const Uint128 unit = bit(format.fractionBits);
  return fromInteger((bits & format.signBit()) != 0, (bits & (unit - 1)) | (field != 0 ? unit : 0),
                     (field != 0 ? field : 1) - format.bias() - format.fractionBits);
}

/// Rounds to nearest, ties to even.
MUSAPORT_FP128_CALL constexpr Uint128 encode(const Wide &a, Format format) {
  const Uint128 sign = a.negative ? format.signBit() : 0;
  if (a.isZero())
    return sign;
  if (a.exponent > format.bias())
    return sign | format.infinity();
  const int field = a.exponent + format.bias();
  const int subnormalShift = field < 1 ? 1 - field : 0;
  // The high half is the result's significand, and the low half what is rounded away.
  const Uint256 split = shiftRightSticky(a.significand, 127 - format.fractionBits + subnormalShift);
  const bool roundsUp = split.low > bit(127) || (split.low == bit(127) && (split.high & 1U) != 0);
  // The leading bit adds one to the field, as does a carry out of the fraction.
  return sign | ((static_cast<Uint128>(field + subnormalShift - 1) << format.fractionBits) +
                 split.high + (roundsUp ? 1U : 0U));
}

} // namespace musaport::fp128
