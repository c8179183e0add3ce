#pragma once

#include "model.h"

#include <mpfr.h>

namespace ptxcheck {

/// One lane's binary format.
struct Format {
  enum class Top : std::uint8_t { Ieee, NanOnly, Finite };

  unsigned exponentBits;
  unsigned fractionBits;
  Top top = Top::Ieee;
  /// The bits of the lane, which can have padding.
  unsigned width = 1 + exponentBits + fractionBits;

  [[nodiscard]] Bits signBit() const { return Bits{1} << (exponentBits + fractionBits); }
  [[nodiscard]] Bits largest() const;
  [[nodiscard]] bool isNan(Bits bits) const;
  [[nodiscard]] Bits flushed(Bits bits) const;
};

Format formatOf(const std::string &type);

/// A real number with room to spare. One that is not exact has its last bit set.
class Real {
public:
  Real() { mpfr_custom_init_set(value_, MPFR_ZERO_KIND, 0, precision, limbs_.data()); }
  Real(Bits bits, const Format &format);
  Real(const Real &) = delete;
  Real &operator=(const Real &) = delete;

  [[nodiscard]] mpfr_ptr get() const { return value_; }
  /// `ternary` is what the MPFR function that rounded towards zero returned.
  void markInexact(int ternary);
  [[nodiscard]] Bits encode(const Format &format, mpfr_rnd_t mode, bool keepsFinite = false) const;

private:
  static constexpr mpfr_prec_t precision = 128;
  std::array<mp_limb_t, 2> limbs_{};
  mutable mpfr_t value_;
};

mpfr_rnd_t roundingOf(const Form &form);

/// The modifiers that act on a result.
struct Finish {
  explicit Finish(const Form &form, const std::string &type);
  [[nodiscard]] Bits apply(Real &value) const;

  Format format;
  mpfr_rnd_t mode;
  bool ftz;
  bool sat;
  bool relu;
  bool satfinite;
};

} // namespace ptxcheck
