// Directed rounding, and the functions that are computed in long double and then rounded.

#include <device_types.h>
#include <musaport_cpu/abi.h>

#include <boost/math/special_functions/bessel.hpp>
#include <boost/math/special_functions/cos_pi.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/sin_pi.hpp>

#include <array>
#include <cfenv>
#include <cmath>
#include <numbers>

using musaport::cpu::Operation;

namespace {

using Wide = long double;
namespace policies = boost::math::policies;

/// Gives NaN or infinity, where Boost would throw.
using Quiet = policies::policy<policies::domain_error<policies::ignore_error>,
                               policies::pole_error<policies::ignore_error>,
                               policies::overflow_error<policies::ignore_error>,
                               policies::evaluation_error<policies::ignore_error>,
                               policies::rounding_error<policies::ignore_error>>;

/// The volatile operands and result keep the arithmetic between the two changes of mode.
template <typename T>
T computeInMode(Operation operation, int mode, T first, T second, T third) {
  const volatile T a = first, b = second, c = third;
  constexpr std::array hostModes{FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
  std::fesetround(hostModes[static_cast<size_t>(mode) % hostModes.size()]);
  const volatile T result = operation == Operation::add                ? a + b
                            : operation == Operation::multiply         ? a * b
                            : operation == Operation::divide           ? a / b
                            : operation == Operation::fusedMultiplyAdd ? std::fma(a, b, c)
                                                                       : std::sqrt(a);
  std::fesetround(FE_TONEAREST);
  return result;
}

double narrow(Wide value) {
  return static_cast<double>(value);
}

} // namespace

float musaportRoundedFloat(Operation operation, int mode, float a, float b, float c) {
  return computeInMode<float>(operation, mode, a, b, c);
}

double musaportRoundedDouble(Operation operation, int mode, double a, double b, double c) {
  return computeInMode<double>(operation, mode, a, b, c);
}

// clang-format off
double musaportAcosh(double x) { return narrow(acoshl(x)); }
double musaportAsinh(double x) { return narrow(asinhl(x)); }
double musaportAtanh(double x) { return narrow(atanhl(x)); }
double musaportCbrt(double x) { return narrow(cbrtl(x)); }
double musaportCosh(double x) { return narrow(coshl(x)); }
double musaportErf(double x) { return narrow(erfl(x)); }
double musaportErfc(double x) { return narrow(erfcl(x)); }
double musaportExp10(double x) { return narrow(exp10l(x)); }
double musaportLog10(double x) { return narrow(log10l(x)); }
double musaportRcbrt(double x) { return narrow(1 / cbrtl(x)); }
double musaportRsqrt(double x) { return narrow(1 / sqrtl(x)); }
double musaportSinh(double x) { return narrow(sinhl(x)); }
double musaportTanh(double x) { return narrow(tanhl(x)); }
double musaportTgamma(double x) { return narrow(tgammal(x)); }
// clang-format on

double musaportLgamma(double x) {
  int sign = 0;
  return narrow(lgammal_r(x, &sign));
}

double musaportSinpi(double x) {
  if (!std::isfinite(x))
    return NAN;
  return x == std::trunc(x) ? std::copysign(0.0, x)
                            : narrow(boost::math::sin_pi(fmodl(x, 2), Quiet()));
}

double musaportCospi(double x) {
  // Adding 0 makes a zero positive.
  return std::isfinite(x) ? narrow(boost::math::cos_pi(fmodl(x, 2), Quiet())) + 0.0 : NAN;
}

double musaportErfinv(double x) {
  return std::isnan(x) || x == 0 ? x : narrow(boost::math::erf_inv(Wide{x}, Quiet()));
}

double musaportErfcinv(double x) {
  return std::isnan(x) ? x : narrow(boost::math::erfc_inv(Wide{x}, Quiet()));
}

// Only the float function uses this, so two terms of the asymptotic series are enough where
// exp(x * x) would overflow.
double musaportErfcx(double x) {
  const Wide square = Wide{x} * x;
  return narrow(x > 100 ? (1 - (1 / (2 * square))) * std::numbers::inv_sqrtpi_v<Wide> / x
                        : expl(square) * erfcl(x));
}

double musaportBesselI0(double x) {
  constexpr double overflowsFrom = 720;
  if (!(std::fabs(x) < overflowsFrom))
    return std::fabs(x) * HUGE_VAL;
  return narrow(boost::math::cyl_bessel_i(0, fabsl(x), Quiet()));
}

double musaportNorm(int count, const double *values, int isReciprocal) {
  Wide length = 0;
  for (int i = 0; i < count; ++i)
    length = hypotl(length, values[i]);
  return narrow(isReciprocal != 0 ? 1 / length : length);
}
