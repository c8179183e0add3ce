#pragma once

// An asm statement evaluates each operand once, reads all inputs before its first instruction, and
// writes the outputs after its last. A lowering reads best where the operands stand in its calls as
// they are. This finds those for which that would change the meaning.

#include "ptx/registers.h"

namespace musaport::ptx {

/// `uses` come from a lowering in which all operands stand for themselves. `mayRepeatOrSkip` says
/// that the statement has a branch, or reads state that an operand's expression may change.
OperandPlan planOperands(const AsmStatement &statement, llvm::ArrayRef<OperandFacts> facts,
                         llvm::ArrayRef<OperandUses> uses, bool mayRepeatOrSkip);

/// The plan that tied operands need, before any lowering.
OperandPlan planTiedOperands(const AsmStatement &statement, llvm::ArrayRef<OperandFacts> facts);

} // namespace musaport::ptx
