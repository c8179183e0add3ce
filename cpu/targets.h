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

/// A limit that is not known is taken to be mp_31's.
constexpr TargetFacts targetFacts[]{
#define MUSAPORT_TARGET(name, arch, level, newestCard, warpSize, sharedKiB, ...)                   \
  {name, arch, (warpSize) != 0 ? (warpSize) : 32, ((sharedKiB) != 0 ? (sharedKiB) : 192) << 10},
#include "../translator/base/targets.def"
#undef MUSAPORT_TARGET
};
constexpr unsigned defaultArch = 310;

} // namespace musaport::cpu
