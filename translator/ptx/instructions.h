#pragma once

#include "ptx/instruction.h"

namespace musaport::ptx {

using Lower = void (*)(Instruction &);

/// The row for an instruction, or null.
Lower findLowering(const Statement &statement);
/// Empty unless it is an instruction that no form of has a lowering.
llvm::StringRef whyNoLowering(const Statement &statement);
/// What to use in place of an instruction that stays.
llvm::StringRef adviceFor(const Statement &statement);

// integer.cpp
void lowerIntegerAdd(Instruction &);
void lowerIntegerMultiply(Instruction &);
void lowerMultiply24(Instruction &);
void lowerIntegerDivide(Instruction &);
void lowerIntegerSign(Instruction &);
void lowerIntegerMinMax(Instruction &);
void lowerSad(Instruction &);
void lowerDot(Instruction &);
void lowerPackedInteger(Instruction &);
void lowerScalarVideo(Instruction &);
// logic.cpp
void lowerLogic(Instruction &);
void lowerNot(Instruction &);
void lowerLop3(Instruction &);
void lowerShift(Instruction &);
void lowerFunnelShift(Instruction &);
void lowerPermute(Instruction &);
void lowerBitCount(Instruction &);
void lowerFindBit(Instruction &);
void lowerBitField(Instruction &);
// floating.cpp
void lowerFloatArithmetic(Instruction &);
void lowerFloatDivide(Instruction &);
void lowerFloatSign(Instruction &);
void lowerFloatMinMax(Instruction &);
void lowerFloatFunction(Instruction &);
// half.cpp
void lowerHalfArithmetic(Instruction &);
void lowerHalfMinMax(Instruction &);
void lowerHalfUnary(Instruction &);
// compare.cpp
void lowerSetp(Instruction &);
void lowerSet(Instruction &);
void lowerSelect(Instruction &);
void lowerTest(Instruction &);
// convert.cpp, small_floats.cpp
void lowerConvert(Instruction &);
void lowerToSmallFloats(Instruction &, const Type &to, const Type &from);
void lowerFromSmallFloats(Instruction &, const Type &to, const Type &from);
// move.cpp
void lowerMove(Instruction &);
void lowerConvertAddress(Instruction &);
void lowerClusterAddress(Instruction &);
// memory.cpp
void lowerLoad(Instruction &);
void lowerStore(Instruction &);
void lowerAtomic(Instruction &);
void lowerFence(Instruction &);
// copies.cpp
void lowerAsyncCopy(Instruction &);
void lowerHint(Instruction &);
void lowerGridDependency(Instruction &);
// matrix.cpp
void lowerMma(Instruction &);
void lowerLoadMatrix(Instruction &);
void lowerStoreMatrix(Instruction &);
void lowerMoveMatrix(Instruction &);
/// Takes the two modifiers that every matrix instruction has.
void takeSyncAligned(Instruction &);
/// The registers of a vector argument. Refuses unless there are `count`.
std::vector<Argument> registersOf(Instruction &ins, std::size_t index, std::size_t count);
// warpgroup.cpp
void lowerWarpgroupMma(Instruction &);
// tensor_copies.cpp
void lowerTensorCopy(Instruction &);
// warp.cpp
void lowerShuffle(Instruction &);
void lowerVote(Instruction &);
void lowerReduce(Instruction &);
void lowerMatch(Instruction &);
void lowerElect(Instruction &);
void lowerActiveMask(Instruction &);
void lowerTrap(Instruction &);
void lowerExit(Instruction &);
// barriers.cpp
void lowerBarrier(Instruction &);
void lowerMemoryBarrier(Instruction &);
/// Each instruction that takes an mbarrier object calls this, since its bits are ours once lowered.
void requireOwnBarrierObjects(Instruction &);

inline Expression isTrue(const Expression &value) {
  return cxx::binary(value, "!=", number(0));
}

/// `value`, flushed to zero if it is subnormal and `isWanted`.
inline Expression flushed(const Expression &value, bool isWanted) {
  return isWanted ? call("ftz", {value}) : value;
}

inline Expression flushedHalf(const Expression &value, bool isWanted) {
  return isWanted ? call("half_ftz", {value}) : value;
}

/// The arguments from number 1 on, each flushed if `ftz`.
std::vector<Expression> flushedSources(Instruction &ins, const Type &type, std::size_t count,
                                       bool ftz);

/// "and", "or" or "xor" of two predicates.
Expression logicOfTruths(llvm::StringRef logic, const Expression &a, const Expression &b);

/// A 16-bit float or one of 32 bits, as a float.
Expression asFloat(const Expression &value, const Type &type);

} // namespace musaport::ptx
