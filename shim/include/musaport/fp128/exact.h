// The functions whose results are exact or correctly rounded. They follow C's Annex F.
#pragma once

#include <musaport/fp128/arithmetic.h>

#include <climits>

namespace musaport::fp128 {

MUSAPORT_FP128_INLINE Float128 fabs(Float128 x) {
  return x.withSign(false);
}

MUSAPORT_FP128_INLINE Float128 copysign(Float128 x, Float128 y) {
  return x.withSign(y.isNegative());
}

MUSAPORT_FP128_INLINE Float128 fmax(Float128 x, Float128 y) {
  return x.isNan() || x < y || (x == y && x.isNegative()) ? y : x;
}

MUSAPORT_FP128_INLINE Float128 fmin(Float128 x, Float128 y) {
  return -fmax(-x, -y);
}

MUSAPORT_FP128_INLINE Float128 fdim(Float128 x, Float128 y) {
  return x <= y ? Float128::zero() : x - y;
}

MUSAPORT_FP128_CALL Float128 fma(Float128 x, Float128 y, Float128 z) {
  if (!x.isFinite() || !y.isFinite())
    return x * y + z;
  return z.isFinite() ? Float128::rounded(x.widened() * y.widened() + z.widened()) : z;
}

MUSAPORT_FP128_CALL Float128 sqrt(Float128 x) {
  if (x < 0)
    return Float128::nan();
  return x.isFinite() ? Float128::rounded(squareRoot(x.widened())) : x;
}

MUSAPORT_FP128_INLINE Float128 trunc(Float128 x) {
  const int exponent = static_cast<int>(x.magnitude() >> 112) - binary128().bias();
  if (exponent < 0)
    return Float128::zero(x.isNegative());
  return exponent >= 112 ? x : Float128::fromBits(x.bits() & ~(bit(112 - exponent) - 1));
}

MUSAPORT_FP128_INLINE Float128 floor(Float128 x) {
  return x < trunc(x) ? trunc(x) - 1 : trunc(x);
}

MUSAPORT_FP128_INLINE Float128 ceil(Float128 x) {
  return -floor(-x);
}

MUSAPORT_FP128_INLINE Float128 modf(Float128 x, Float128 *whole) {
  *whole = trunc(x);
  return copysign(x.isInfinite() ? Float128::zero() : x - *whole, x);
}

MUSAPORT_FP128_INLINE Float128 round(Float128 x) {
  return fabs(x - trunc(x)) >= 0.5 ? trunc(x) + copysign(1, x) : trunc(x);
}

MUSAPORT_FP128_INLINE Float128 rint(Float128 x) {
  // From here up every value is an integer, so adding it rounds the fraction away.
  const Float128 limit = bit(112);
  return fabs(x) < limit ? copysign(fabs(x) + limit - limit, x) : x;
}

MUSAPORT_FP128_INLINE Float128 ldexp(Float128 x, int power) {
  constexpr int beyondAnyRange = 1 << 16;
  power = power > beyondAnyRange    ? beyondAnyRange
          : power < -beyondAnyRange ? -beyondAnyRange
                                    : power;
  return x.isFinite() ? Float128::rounded(scaled(x.widened(), power)) : x;
}

MUSAPORT_FP128_INLINE int ilogb(Float128 x) {
  if (x.isZero() || x.isNan())
    return INT_MIN;
  return x.isInfinite() ? INT_MAX : x.widened().exponent;
}

MUSAPORT_FP128_INLINE Float128 frexp(Float128 x, int *exponent) {
  *exponent = x.isFinite() && !x.isZero() ? ilogb(x) + 1 : 0;
  return ldexp(x, -*exponent);
}

struct Division {
  Wide remainder;
  bool isQuotientOdd;
};

/// Long division of finite magnitudes. `y` is not zero.
MUSAPORT_FP128_CALL Division divideWhole(const Wide &x, const Wide &y) {
  if (isSmaller(x, y))
    return {withSign(x, false), false};
  const Uint128 divisor = y.significand.high >> 1;
  Uint128 remainder = x.significand.high >> 1;
  for (int steps = x.exponent - y.exponent;; --steps, remainder <<= 1) {
    const bool fits = remainder >= divisor;
    remainder -= fits ? divisor : 0;
    if (steps == 0)
      return {fromInteger(false, remainder, y.exponent - 126), fits};
  }
}

MUSAPORT_FP128_CALL Float128 fmod(Float128 x, Float128 y) {
  if (!x.isFinite() || y.isNan() || y.isZero())
    return Float128::nan();
  return copysign(Float128::rounded(divideWhole(x.widened(), y.widened()).remainder), x);
}

MUSAPORT_FP128_CALL Float128 remainder(Float128 x, Float128 y) {
  if (!x.isFinite() || y.isNan() || y.isZero())
    return Float128::nan();
  if (y.isInfinite())
    return x;
  const Wide divisor = fabs(y).widened();
  const Division division = divideWhole(x.widened(), divisor);
  const Wide twice = scaled(division.remainder, 1);
  const bool roundsUp =
      division.isQuotientOdd ? !isSmaller(twice, divisor) : isSmaller(divisor, twice);
  const Float128 result =
      Float128::rounded(roundsUp ? division.remainder - divisor : division.remainder);
  return x.isNegative() ? -result : result;
}

} // namespace musaport::fp128
