// The trigonometric functions and their inverses. They follow C's Annex F.
#pragma once

#include <musaport/fp128/exponential.h>

namespace musaport::fp128 {

/// The 128 bits of 2/pi that follow the first `skipped` after the point. `skipped` may be negative.
MUSAPORT_FP128_INLINE Uint128 twoOverPiBits(int skipped) {
  const int word = (skipped + 128) / 64 - 2;
  const Uint256 words{join(twoOverPiWord(word), twoOverPiWord(word + 1)),
                      join(twoOverPiWord(word + 2), 0)};
  return (words << (skipped - word * 64)).high;
}

/// A magnitude as `quadrant` right angles and an `angle` of at most half of one.
struct Reduced {
  unsigned quadrant;
  Wide angle;
};

/// Payne and Hanek's method: only a window of 2/pi matters, because the bits before it add whole
/// turns. 256 bits of fraction leave over 128 after the worst cancellation that binary128 allows.
MUSAPORT_FP128_CALL Reduced reduce(const Wide &x) {
  if (x.isBelow(-1))
    return {0, withSign(x, false)};
  const Uint128 digits = x.significand.high >> 15;
  const int skipped = x.exponent - 112 - 2;
  const Uint256 lowest = fullProduct(digits, twoOverPiBits(skipped + 256));
  const Uint256 turns = Uint256{digits * twoOverPiBits(skipped), lowest.high} +
                        fullProduct(digits, twoOverPiBits(skipped + 128));
  const Uint256 fraction = (turns << 2) + Uint256{0, lowest.low >> 126};
  const bool roundsUp = (fraction.high >> 127) != 0;
  return {static_cast<unsigned>(turns.high >> 126) + (roundsUp ? 1U : 0U),
          normalized(roundsUp, -1, roundsUp ? Uint256{} - fraction : fraction) * halfPi()};
}

/// The sine of `quadrant` right angles plus `angle`.
MUSAPORT_FP128_CALL Wide sineWide(unsigned quadrant, const Wide &angle) {
  const bool isCosine = quadrant % 2 == 1;
  const Wide ratio = -(angle * angle);
  Wide term = isCosine ? wide(1) : angle;
  Wide sum = term;
  for (unsigned n = isCosine ? 2 : 3; !isNegligible(term, sum); n += 2) {
    term = term * ratio / (n * (n - 1));
    sum = sum + term;
  }
  return quadrant % 4 >= 2 ? -sum : sum;
}

MUSAPORT_FP128_CALL Float128 sin(Float128 x) {
  if (!x.isFinite())
    return Float128::nan();
  const Reduced r = reduce(x.widened());
  return Float128::rounded(sineWide(r.quadrant + (x.isNegative() ? 2 : 0), r.angle));
}

MUSAPORT_FP128_CALL Float128 cos(Float128 x) {
  if (!x.isFinite())
    return Float128::nan();
  const Reduced r = reduce(x.widened());
  return Float128::rounded(sineWide(r.quadrant + 1, r.angle));
}

MUSAPORT_FP128_CALL Float128 tan(Float128 x) {
  if (!x.isFinite())
    return Float128::nan();
  const Reduced r = reduce(x.widened());
  return Float128::rounded(sineWide(r.quadrant + (x.isNegative() ? 2 : 0), r.angle) /
                           sineWide(r.quadrant + 1, r.angle));
}

/// The angle of the point (x, y) in the first quadrant, which is not the origin.
MUSAPORT_FP128_CALL Wide angleWide(const Wide &y, const Wide &x) {
  // Turn the point to within about 27 degrees of the x axis, where the series is quick.
  Wide turned;
  Wide slope;
  if (isSmaller(scaled(y, 1), x)) {
    slope = y / x;
  } else if (isSmaller(scaled(x, 1), y)) {
    turned = halfPi();
    slope = -(x / y);
  } else {
    turned = scaled(halfPi(), -1);
    slope = (y - x) / (y + x);
  }
  return turned + oddSeries(slope, -(slope * slope));
}

MUSAPORT_FP128_CALL Float128 atan(Float128 x) {
  return x.isNan() ? x : copysign(Float128::rounded(angleWide(fabs(x).widened(), wide(1))), x);
}

MUSAPORT_FP128_CALL Float128 asin(Float128 x) {
  if (!(fabs(x) <= 1))
    return Float128::nan();
  const Wide a = fabs(x).widened();
  return copysign(Float128::rounded(angleWide(a, squareRoot(wide(1) - a * a))), x);
}

MUSAPORT_FP128_CALL Float128 acos(Float128 x) {
  if (!(fabs(x) <= 1))
    return Float128::nan();
  return Float128::rounded(
      scaled(angleWide(squareRoot(wide(1) - x.widened()), squareRoot(wide(1) + x.widened())), 1));
}

} // namespace musaport::fp128
