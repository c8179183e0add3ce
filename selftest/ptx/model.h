#pragma once

// What the PTX ISA defines for each form, written from its pseudo-code, bit by bit and with MPFR.

#include "form.h"

#include <functional>

namespace ptxcheck {

/// Gives a thread's words their values after the instruction. False where the ISA leaves them open.
using Model = std::function<bool(Words &, unsigned lane)>;

Model makeModel(const Form &form);

// Each is empty if the form is not of its kind.
Model integerModel(const Form &form);
Model logicModel(const Form &form);
Model floatModel(const Form &form);
Model conversionModel(const Form &form);
Model comparisonModel(const Form &form);
Model memoryModel(const Form &form);
Model warpModel(const Form &form);

__extension__ using Wide = __int128;

/// An integer type, for reading and clamping.
struct IntegerType {
  explicit IntegerType(const std::string &type)
      : width(widthOf(type) / (type.ends_with("x2") ? 2 : 1)), isSigned(type[0] == 's') {}
  IntegerType(unsigned bits, bool hasSign) : width(bits), isSigned(hasSign) {}

  [[nodiscard]] Wide valueOf(Bits bits) const {
    const Wide value = lowBits(bits, width);
    return isSigned && value > most() ? value - (Wide{1} << width) : value;
  }
  [[nodiscard]] Wide most() const { return (Wide{1} << (width - (isSigned ? 1 : 0))) - 1; }
  [[nodiscard]] Wide least() const { return isSigned ? -most() - 1 : 0; }
  [[nodiscard]] Wide clamp(Wide value) const {
    return value > most() ? most() : value < least() ? least() : value;
  }
  [[nodiscard]] Bits bitsOf(Wide value) const { return lowBits(static_cast<Bits>(value), width); }
  /// As a register of at least 16 bits holds it.
  [[nodiscard]] Bits inRegister(Bits bits) const {
    return lowBits(static_cast<Bits>(valueOf(bits)), width < 16 ? 16 : width);
  }

  unsigned width;
  bool isSigned;
};

} // namespace ptxcheck
