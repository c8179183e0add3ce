#pragma once

#include "ptx/program.h"

namespace musaport::ptx {

/// What one asm statement does with the carry flag, which PTX keeps from one statement to the next.
struct CarryUse {
  /// It may read the flag that an earlier statement has set.
  bool takes = false;
  bool sets = false;
  /// It sets the flag on every path, and not only under a predicate or after a branch.
  bool alwaysSets = false;
  /// It does not read the last flag that it sets, which is therefore meant for a later statement.
  bool leaves = false;
};

CarryUse carryUseOf(const Program &program);

} // namespace musaport::ptx
