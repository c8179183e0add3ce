#include "ptx/carry.h"

#include "llvm/ADT/STLExtras.h"

namespace musaport::ptx {

CarryUse carryUseOf(const Program &program) {
  CarryUse use;
  bool hasBranched = false;
  // Whether every path to the current instruction has set the flag.
  bool isSet = false;
  for (const Statement &statement : program) {
    if (statement.isLabel())
      isSet = use.alwaysSets;
    hasBranched |= statement.opcode() == "bra";
    if (llvm::is_contained({"addc", "subc", "madc"}, statement.opcode())) {
      use.takes |= !isSet;
      use.leaves = false;
    }
    if (statement.isInstruction() && statement.hasModifier("cc")) {
      use.sets = use.leaves = true;
      isSet |= statement.predicate.text.empty();
      use.alwaysSets |= isSet && !hasBranched;
    }
  }
  return use;
}

} // namespace musaport::ptx
