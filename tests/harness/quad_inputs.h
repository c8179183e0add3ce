#pragma once

#include <musaport/fp128/trigonometric.h>

#include <array>
#include <random>
#include <vector>

namespace musaport::test {

using fp128::Float128;
using Operands = std::array<Float128, 3>;

/// Seeded binary128 operands that lean towards the places where such code goes wrong.
class QuadInputs {
public:
  static std::vector<Float128> specialValues() {
    std::vector<Float128> values{Float128::nan()};
    const auto bits = Float128::fromBits;
    const fp128::Uint128 one = Float128(1).bits();
    for (const Float128 value :
         std::initializer_list<Float128>{0,
                                         0.25,
                                         0.5,
                                         1,
                                         1.5,
                                         2,
                                         2.5,
                                         3,
                                         10,
                                         11356.5,
                                         11357.25,
                                         11433.5,
                                         16384,
                                         16494,
                                         16495,
                                         1e300,
                                         bits(1),
                                         bits(3),
                                         bits(fp128::bit(112) - 1),
                                         bits(fp128::bit(112)),
                                         bits(one - 1),
                                         bits(one + 1),
                                         fp128::bit(112) - 1,
                                         fp128::bit(112) + 1,
                                         fp128::bit(113),
                                         bits(Float128::infinity().bits() - 1),
                                         Float128::infinity()})
      values.insert(values.end(), {value, -value});
    return values;
  }

  Float128 next() {
    switch (below(9)) {
    case 0:
    case 1:
      return number(-16383 + below(0x7FFF));
    case 2:
      return Float128::fromBits(fraction() >> below(112)).withSign(below(2) == 0);
    case 3:
      return (1 + number(-1 - below(113))).withSign(below(4) == 0);
    case 4:
      return Float128::rounded(fp128::halfPi() *
                               fp128::fromInteger(false, fraction() >> below(112)));
    case 5:
      return number(below(240) - 120);
    case 6:
      return number(-1 - below(4));
    default:
      return number(below(19) - 4);
    }
  }

  Operands nextOperands() {
    const Float128 x = next();
    Float128 y = next();
    switch (below(6)) {
    case 0: // Sums cancel.
      y = Float128::fromBits((-x).bits() ^ fraction() >> below(113));
      break;
    case 1: // Digits overlap.
      y = x * number(below(240) - 120);
      break;
    case 2: // Powers stay in range.
      y = number(below(15)) / fp128::log2(fp128::fabs(x));
      break;
    case 3: // Products are subnormal.
      y = fp128::ldexp(number(0), -16382 - below(116) - x.widened().exponent);
      break;
    default:
      break;
    }
    return {x, y,
            below(3) == 0 ? next()
                          : -x * y * (below(2) == 0 ? Float128(1) : number(below(460) - 230))};
  }

  std::uint64_t word() { return engine_(); }

private:
  int below(int limit) { return static_cast<int>(engine_() % static_cast<unsigned>(limit)); }

  /// Long runs of zeros or ones make ties and carries.
  fp128::Uint128 fraction() {
    const fp128::Uint128 high = engine_();
    fp128::Uint128 bits = high << 64 | engine_();
    if (const fp128::Uint128 run = fp128::bit(below(113)) - 1; below(3) == 0)
      bits = below(2) == 0 ? bits & ~run : bits | run;
    return bits & (fp128::bit(112) - 1);
  }

  Float128 number(int exponent) {
    const fp128::Uint128 bits = static_cast<fp128::Uint128>(exponent + 16383) << 112 | fraction();
    return Float128::fromBits(bits).withSign(below(3) == 0);
  }

  std::mt19937_64 engine_{128}; // NOLINT(bugprone-random-generator-seed): a failure must repeat.
};

} // namespace musaport::test
