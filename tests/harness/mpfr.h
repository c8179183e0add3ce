#pragma once

#include <musaport/fp128/float128.h>

#include <algorithm>
#include <cstdint>
#include <mpfr.h>

namespace musaport::test {

/// An MPFR number.
class Real {
public:
  explicit Real(mpfr_prec_t precision = 113) { mpfr_init2(value_, precision); }
  /// From the definition of binary128, so that none of the code under test is involved.
  explicit Real(fp128::Float128 quad) : Real() {
    const auto high = static_cast<std::uint64_t>(quad.bits() >> 64);
    const auto low = static_cast<std::uint64_t>(quad.bits());
    const auto field = static_cast<int>(high >> 48 & 0x7FFF);
    const std::uint64_t fraction = high & 0xFFFFFFFFFFFF;
    if (field != 0x7FFF) {
      mpfr_set_ui_2exp(value_, fraction + (field != 0 ? 1UL << 48 : 0), 64, MPFR_RNDN);
      mpfr_add_ui(value_, value_, low, MPFR_RNDN);
      mpfr_mul_2si(value_, value_, std::max(field, 1) - 16383 - 112, MPFR_RNDN);
    } else if ((fraction | low) == 0) {
      mpfr_set_inf(value_, 1);
    }
    mpfr_setsign(value_, value_, high >> 63, MPFR_RNDN);
  }
  Real(const Real &) = delete;
  Real &operator=(const Real &) = delete;
  ~Real() { mpfr_clear(value_); }

  [[nodiscard]] mpfr_ptr get() const { return value_; }

  /// Gives a 113-bit result binary128's range. `ternary` is what its MPFR function returned.
  void limitToBinary128(int ternary) {
    const mpfr_exp_t smallest = mpfr_get_emin();
    const mpfr_exp_t largest = mpfr_get_emax();
    mpfr_set_emin(-16493);
    mpfr_set_emax(16384);
    mpfr_subnormalize(value_, mpfr_check_range(value_, ternary, MPFR_RNDN), MPFR_RNDN);
    mpfr_set_emin(smallest);
    mpfr_set_emax(largest);
  }

  /// Zeros count by their sign, and all NaNs are the same.
  [[nodiscard]] bool isSameAs(const Real &other) const {
    if (mpfr_nan_p(value_) || mpfr_nan_p(other.value_))
      return mpfr_nan_p(value_) && mpfr_nan_p(other.value_);
    return mpfr_equal_p(value_, other.value_) != 0 &&
           mpfr_signbit(value_) == mpfr_signbit(other.value_);
  }

private:
  mutable mpfr_t value_;
};

} // namespace musaport::test
