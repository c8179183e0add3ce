// What the model takes each architecture to be. mcc and libmusart both read this.
#pragma once

namespace musaport::cpu {

struct TargetFacts {
  const char *name;
  /// __MUSA_ARCH__
  unsigned arch;
  unsigned warpSize;
  unsigned sharedBytes;
};

/// Nothing is known of mp_32 but its name and number, so it gets the limits of mp_31.
constexpr TargetFacts targetFacts[]{
    {"mp_21", 210, 128, 28 << 10},
    {"mp_22", 220, 128, 72 << 10},
    {"mp_31", 310, 32, 192 << 10},
    {"mp_32", 320, 32, 192 << 10},
};
constexpr unsigned defaultArch = 310;

} // namespace musaport::cpu
