// Small float formats from their definition, to check the toolkit's conversions against.
#pragma once

#include <cmath>

struct Minifloat {
  int exponentBits;
  int mantissaBits;
  unsigned largestFiniteCode;

  unsigned signBit() const { return 1U << (exponentBits + mantissaBits); }

  // For finite codes.
  double decode(unsigned code) const {
    const int bias = (1 << (exponentBits - 1)) - 1;
    const int exponent = static_cast<int>((code & ~signBit()) >> mantissaBits);
    const unsigned mantissa = code & ((1U << mantissaBits) - 1);
    const double magnitude =
        exponent == 0 ? std::ldexp(mantissa, 1 - bias - mantissaBits)
                      : std::ldexp(mantissa + (1U << mantissaBits), exponent - bias - mantissaBits);
    return (code & signBit()) != 0 ? -magnitude : magnitude;
  }

  // To nearest, ties to even, saturating.
  unsigned encode(double value) const {
    unsigned code = 0;
    for (; code < largestFiniteCode; ++code) {
      const double middle = (decode(code) + decode(code + 1)) / 2;
      if (std::fabs(value) < middle || (std::fabs(value) == middle && code % 2 == 0))
        break;
    }
    return std::signbit(value) ? code | signBit() : code;
  }
};

constexpr Minifloat e4m3{4, 3, 0x7E};
constexpr Minifloat e2m1{2, 1, 0x7};
