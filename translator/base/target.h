#pragma once

#include "base/user_error.h"

#include "llvm/ADT/StringRef.h"

#include <array>

namespace musaport {

/// A MUSA architecture, which --target names. A 0 means that the fact is unknown.
struct Target {
  llvm::StringRef name;
  /// __MUSA_ARCH__
  int arch;
  /// The __CUDA_ARCH__ that it is most like, and the newest whose number formats it has.
  int level;
  int newestCard;
  int warpSize;
  int sharedMemoryKiB;
  /// The one of CUDA's wmma shapes that its own <mma.h> is known to have, if any.
  llvm::StringRef wmmaShape;
};

constexpr std::array<Target, 4> targets{{
    {"mp_21", 210, 700, 750, 128, 28},
    {"mp_22", 220, 800, 870, 128, 72},
    {"mp_31", 310, 900, 1200, 32, 192, "16x16x16"},
    {"mp_32", 320, 900, 1200, 0, 0},
}};
constexpr Target defaultTarget = targets[2];

/// Throws UserError, which says that `setting` does not take the name.
inline Target parseTarget(llvm::StringRef name, const std::string &setting) {
  for (const Target &known : targets)
    if (known.name == name)
      return known;
  throw UserError(setting + " takes mp_21, mp_22, mp_31 or mp_32, not '" + name.str() + "'");
}

} // namespace musaport
