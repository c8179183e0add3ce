#pragma once

#include <musaport/fp128/float128.h>

namespace musaport::fp128 {

MUSAPORT_FP128_INLINE constexpr bool isunordered(Float128 x, Float128 y) {
  return x.isNan() || y.isNan();
}

MUSAPORT_FP128_INLINE constexpr Float128 operator+(Float128 x) {
  return x;
}

MUSAPORT_FP128_INLINE constexpr Float128 operator-(Float128 x) {
  return x.withSign(!x.isNegative());
}

MUSAPORT_FP128_CALL constexpr Float128 operator+(Float128 x, Float128 y) {
  if (x.isFinite() && y.isFinite())
    return Float128::rounded(x.widened() + y.widened());
  if (isunordered(x, y) || x.bits() == (-y).bits())
    return Float128::nan();
  return x.isInfinite() ? x : y;
}

MUSAPORT_FP128_INLINE constexpr Float128 operator-(Float128 x, Float128 y) {
  return x + -y;
}

MUSAPORT_FP128_CALL constexpr Float128 operator*(Float128 x, Float128 y) {
  if (x.isFinite() && y.isFinite())
    return Float128::rounded(x.widened() * y.widened());
  if (isunordered(x, y) || x.isZero() || y.isZero())
    return Float128::nan();
  return Float128::infinity(x.isNegative() != y.isNegative());
}

MUSAPORT_FP128_CALL constexpr Float128 operator/(Float128 x, Float128 y) {
  const bool negative = x.isNegative() != y.isNegative();
  if (isunordered(x, y) || (x.isZero() && y.isZero()) || (x.isInfinite() && y.isInfinite()))
    return Float128::nan();
  if (x.isInfinite() || y.isZero())
    return Float128::infinity(negative);
  return y.isInfinite() ? Float128::zero(negative) : Float128::rounded(x.widened() / y.widened());
}

MUSAPORT_FP128_INLINE constexpr bool operator==(Float128 x, Float128 y) {
  return (x.bits() == y.bits() && !x.isNan()) || (x.isZero() && y.isZero());
}

MUSAPORT_FP128_INLINE constexpr bool operator<(Float128 x, Float128 y) {
  if (isunordered(x, y) || x == y)
    return false;
  return x.isNegative() != y.isNegative() ? x.isNegative()
                                          : x.isNegative() != (x.bits() < y.bits());
}

// clang-format off
MUSAPORT_FP128_INLINE constexpr bool operator!=(Float128 x, Float128 y) { return !(x == y); }
MUSAPORT_FP128_INLINE constexpr bool operator>(Float128 x, Float128 y) { return y < x; }
MUSAPORT_FP128_INLINE constexpr bool operator<=(Float128 x, Float128 y) { return x < y || x == y; }
MUSAPORT_FP128_INLINE constexpr bool operator>=(Float128 x, Float128 y) { return y <= x; }

// The type converts both ways, so `x + 1.0` would be ambiguous without these exact matches.
#define MUSAPORT_FP128_MIXED(op)                                                                   \
  template <typename T, std::enable_if_t<isNumber<T>, int> = 0>                                    \
  MUSAPORT_FP128_INLINE constexpr auto operator op(Float128 x, T y) { return x op Float128(y); }   \
  template <typename T, std::enable_if_t<isNumber<T>, int> = 0>                                    \
  MUSAPORT_FP128_INLINE constexpr auto operator op(T x, Float128 y) { return Float128(x) op y; }
#define MUSAPORT_FP128_ARITHMETIC(op)                                                              \
  MUSAPORT_FP128_MIXED(op)                                                                         \
  MUSAPORT_FP128_INLINE constexpr Float128 &operator op##=(Float128 &x, Float128 y) {              \
    return x = x op y;                                                                             \
  }                                                                                                \
  template <typename T, std::enable_if_t<isNumber<T>, int> = 0>                                    \
  MUSAPORT_FP128_INLINE constexpr T &operator op##=(T &x, Float128 y) {                            \
    return x = static_cast<T>(x op y);                                                             \
  }

MUSAPORT_FP128_ARITHMETIC(+) MUSAPORT_FP128_ARITHMETIC(-)
MUSAPORT_FP128_ARITHMETIC(*) MUSAPORT_FP128_ARITHMETIC(/)
MUSAPORT_FP128_MIXED(==) MUSAPORT_FP128_MIXED(<) MUSAPORT_FP128_MIXED(<=)
MUSAPORT_FP128_MIXED(!=) MUSAPORT_FP128_MIXED(>) MUSAPORT_FP128_MIXED(>=)
#undef MUSAPORT_FP128_ARITHMETIC
#undef MUSAPORT_FP128_MIXED

MUSAPORT_FP128_INLINE constexpr Float128 &operator++(Float128 &x) { return x += 1; }
MUSAPORT_FP128_INLINE constexpr Float128 &operator--(Float128 &x) { return x -= 1; }
MUSAPORT_FP128_INLINE constexpr Float128 operator++(Float128 &x, int) { const Float128 old = x; ++x; return old; }
MUSAPORT_FP128_INLINE constexpr Float128 operator--(Float128 &x, int) { const Float128 old = x; --x; return old; }
// clang-format on

} // namespace musaport::fp128
