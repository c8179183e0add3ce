// Exponentials, logarithms, powers and the hyperbolic functions. They follow C's Annex F.
#pragma once

#include <musaport/fp128/constants.h>
#include <musaport/fp128/exact.h>

namespace musaport::fp128 {

MUSAPORT_FP128_INLINE bool isNegligible(const Wide &term, const Wide &sum) {
  return term.isBelow(sum.exponent - workingBits);
}

/// x + x^2/2! + x^3/3! + ..., for |x| < 1.
MUSAPORT_FP128_CALL Wide expm1Series(const Wide &x) {
  Wide sum = x;
  Wide term = x;
  for (unsigned n = 2; !isNegligible(term, sum); ++n) {
    term = term * x / n;
    sum = sum + term;
  }
  return sum;
}

/// x + x r/3 + x r^2/5 + ...: atanh for r = x^2, and atan for r = -x^2.
MUSAPORT_FP128_CALL Wide oddSeries(const Wide &x, const Wide &ratio) {
  Wide sum = x;
  Wide power = x;
  for (unsigned n = 3; !isNegligible(power, sum); n += 2) {
    power = power * ratio;
    sum = sum + power / n;
  }
  return sum;
}

MUSAPORT_FP128_CALL Wide exp2Wide(const Wide &x) {
  if (!x.isBelow(15)) // Far outside binary128's range.
    return scaled(wide(1), x.negative ? -(1 << 15) : 1 << 15);
  const int magnitude =
      x.isBelow(-1) ? 0 : static_cast<int>((x.significand.high >> (126 - x.exponent)) + 1) / 2;
  const int nearest = x.negative ? -magnitude : magnitude;
  return scaled(wide(1) + expm1Series((x - wide(nearest)) * ln2()), nearest);
}

MUSAPORT_FP128_INLINE Wide expm1Wide(const Wide &x) {
  return x.isBelow(-1) ? expm1Series(x) : exp2Wide(x * log2OfE()) - wide(1);
}

/// Computes ln(1 + x) as 2 atanh(x / (2 + x)), which needs an x near 0.
MUSAPORT_FP128_CALL Wide log1pSeries(const Wide &x) {
  const Wide z = x / (wide(2) + x);
  return scaled(oddSeries(z, z * z), 1);
}

/// The argument must be positive.
MUSAPORT_FP128_CALL Wide log2Wide(const Wide &x) {
  // Into [0.75, 1.5), so that nothing cancels on either side of 1.
  const int power = x.exponent + static_cast<int>(x.significand.high >> 126 & 1U);
  return wide(power) + log1pSeries(scaled(x, -power) - wide(1)) * log2OfE();
}

MUSAPORT_FP128_INLINE Wide log1pWide(const Wide &x) {
  return x.isBelow(-2) ? log1pSeries(x) : log2Wide(wide(1) + x) * ln2();
}

MUSAPORT_FP128_CALL Float128 exponential(Float128 x, const Wide &log2OfBase) {
  return x.isNan() ? x : Float128::rounded(exp2Wide(x.widened() * log2OfBase));
}

MUSAPORT_FP128_CALL Float128 logarithm(Float128 x, const Wide &logOfTwo) {
  if (x <= 0)
    return x.isZero() ? Float128::infinity(true) : Float128::nan();
  return x.isFinite() ? Float128::rounded(log2Wide(x.widened()) * logOfTwo) : x;
}

// clang-format off
MUSAPORT_FP128_INLINE Float128 exp(Float128 x) { return exponential(x, log2OfE()); }
MUSAPORT_FP128_INLINE Float128 exp2(Float128 x) { return exponential(x, wide(1)); }
MUSAPORT_FP128_INLINE Float128 exp10(Float128 x) { return exponential(x, log2OfTen()); }
MUSAPORT_FP128_INLINE Float128 log(Float128 x) { return logarithm(x, ln2()); }
MUSAPORT_FP128_INLINE Float128 log2(Float128 x) { return logarithm(x, wide(1)); }
MUSAPORT_FP128_INLINE Float128 log10(Float128 x) { return logarithm(x, log10OfTwo()); }
// clang-format on

MUSAPORT_FP128_CALL Float128 expm1(Float128 x) {
  return x.isNan() ? x : Float128::rounded(expm1Wide(x.widened()));
}

MUSAPORT_FP128_CALL Float128 log1p(Float128 x) {
  return x <= -1 || !x.isFinite() ? log(x + 1) : Float128::rounded(log1pWide(x.widened()));
}

MUSAPORT_FP128_CALL Float128 pow(Float128 x, Float128 y) {
  if (x == 1 || y.isZero())
    return 1;
  const bool isWhole = trunc(y) == y;
  if (isunordered(x, y) || (x < 0 && x.isFinite() && !isWhole))
    return Float128::nan();
  const bool negative = x.isNegative() && isWhole && trunc(ldexp(y, -1)) != ldexp(y, -1);
  if (x.isZero() || x.isInfinite())
    return x.isZero() == y.isNegative() ? Float128::infinity(negative) : Float128::zero(negative);
  return Float128::rounded(withSign(exp2Wide(y.widened() * log2Wide(fabs(x).widened())), negative));
}

MUSAPORT_FP128_CALL Float128 hypot(Float128 x, Float128 y) {
  if (!x.isFinite() || !y.isFinite())
    return x.isInfinite() || y.isInfinite() ? Float128::infinity() : Float128::nan();
  return Float128::rounded(squareRoot(x.widened() * x.widened() + y.widened() * y.widened()));
}

MUSAPORT_FP128_CALL Float128 sinh(Float128 x) {
  const Wide t = expm1Wide(fabs(x).widened());
  return x.isNan() ? x : copysign(Float128::rounded(scaled(t + t / (t + wide(1)), -1)), x);
}

MUSAPORT_FP128_CALL Float128 cosh(Float128 x) {
  const Wide e = exp2Wide(fabs(x).widened() * log2OfE());
  return x.isNan() ? x : Float128::rounded(scaled(e + wide(1) / e, -1));
}

MUSAPORT_FP128_CALL Float128 tanh(Float128 x) {
  const Wide t = expm1Wide(scaled(fabs(x).widened(), 1));
  return x.isNan() ? x : copysign(Float128::rounded(t / (t + wide(2))), x);
}

MUSAPORT_FP128_CALL Float128 asinh(Float128 x) {
  if (!x.isFinite())
    return x;
  const Wide a = fabs(x).widened();
  return copysign(Float128::rounded(log1pWide(a + a * a / (wide(1) + squareRoot(wide(1) + a * a)))),
                  x);
}

MUSAPORT_FP128_CALL Float128 acosh(Float128 x) {
  if (x < 1 || !x.isFinite())
    return x < 1 ? Float128::nan() : x;
  const Wide excess = x.widened() - wide(1);
  return Float128::rounded(log1pWide(excess + squareRoot(excess * (excess + wide(2)))));
}

MUSAPORT_FP128_CALL Float128 atanh(Float128 x) {
  if (!(fabs(x) < 1))
    return fabs(x) == 1 ? Float128::infinity(x.isNegative()) : Float128::nan();
  const Wide a = fabs(x).widened();
  return copysign(Float128::rounded(scaled(log1pWide(scaled(a, 1) / (wide(1) - a)), -1)), x);
}

} // namespace musaport::fp128
