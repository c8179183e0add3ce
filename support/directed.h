// From musaport: double-precision division and square root in each rounding mode.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_DIRECTED_H)
#define MUSAPORT_SUPPORT_DIRECTED_H

#include "floats.h"

#include "enter.h"
#ifdef __MUSACC__

namespace musaport {

enum class Round { rz, rd, ru };

/// `nearest` is positive and normal, and `excess` has the sign of the exact result minus it.
MUSAPORT_DEVICE double redirect(double nearest, double excess, bool isUp) {
  if (isUp ? excess > 0 : excess < 0)
    return f64(isUp ? u64(nearest) + 1 : u64(nearest) - 1);
  return nearest;
}

MUSAPORT_DEVICE double divide(double a, double b, Round mode) {
  if (a == 0 || b == 0 || !is_finite(a) || !is_finite(b))
    return a / b;
  const bool isNegative = (a < 0) != (b < 0);
  const bool isUp = mode == (isNegative ? Round::rd : Round::ru);
  // With the exponents set aside, the remainder is exact.
  int top = 0;
  int bottom = 0;
  const double x = frexp(fabs(a), &top);
  const double y = frexp(fabs(b), &bottom);
  double quotient = redirect(x / y, __fma_rn(-(x / y), y, x), isUp);
  // Rounding several times in one direction equals rounding once.
  for (int left = top - bottom; left != 0;) {
    const int step = left > 1000 ? 1000 : left < -1000 ? -1000 : left;
    const double scale = f64(u64(1023 + step) << 52);
    quotient = isUp ? __dmul_ru(quotient, scale) : __dmul_rz(quotient, scale);
    left -= step;
  }
  return isNegative ? -quotient : quotient;
}

MUSAPORT_DEVICE double square_root(double a, Round mode) {
  if (!(a > 0) || !is_finite(a))
    return sqrt(a);
  int exponent = 0;
  double x = frexp(a, &exponent);
  if (exponent % 2 != 0) {
    x *= 2;
    --exponent;
  }
  const double root = sqrt(x);
  return ldexp(redirect(root, __fma_rn(-root, root, x), mode == Round::ru), exponent / 2);
}

MUSAPORT_DEVICE double divide_rz(double a, double b) {
  return divide(a, b, Round::rz);
}
MUSAPORT_DEVICE double square_root_rz(double a) {
  return square_root(a, Round::rz);
}
MUSAPORT_DEVICE double divide_rd(double a, double b) {
  return divide(a, b, Round::rd);
}
MUSAPORT_DEVICE double square_root_rd(double a) {
  return square_root(a, Round::rd);
}
MUSAPORT_DEVICE double divide_ru(double a, double b) {
  return divide(a, b, Round::ru);
}
MUSAPORT_DEVICE double square_root_ru(double a) {
  return square_root(a, Round::ru);
}

} // namespace musaport

#endif

MUSAPORT_EXPORT(divide_rz)
MUSAPORT_EXPORT(divide_rd)
MUSAPORT_EXPORT(divide_ru)
MUSAPORT_EXPORT(square_root_rz)
MUSAPORT_EXPORT(square_root_rd)
MUSAPORT_EXPORT(square_root_ru)

#include "leave.h"
#endif
