#pragma once

#include "ptx/lower.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringSet.h"

namespace musaport {

/// What the lowering of one asm statement must know about the rest of the tree.
struct PtxFacts {
  ptx::TreeContext tree;
  /// Two of those facts only concern the files that may be compiled in one unit with their cause.
  llvm::BitVector nearTakenCarry;
  llvm::BitVector nearToolkitBarrier;
  /// The files that have a barrier instruction, lowered already or not.
  std::vector<std::size_t> withBarriers;
  /// Whether some statement or call waits for an earlier kernel, which its lowering does not.
  bool waitsForEarlierKernels = false;
  /// Whether some lowering is right only in a cluster of one block.
  bool assumesLoneBlocks = false;
  /// Whether every cuda::barrier is the port's own, since bulk copies or PTX complete on some.
  bool emulatesLibcuBarrier = false;
  /// By entry index.
  std::map<std::size_t, ptx::Fillings> fillings;
  /// The macros whose asm statements are PTX once filled in, and the macros that call those.
  llvm::StringSet<> filledMacros;

  [[nodiscard]] ptx::TreeContext seenFrom(std::size_t file) const;
  [[nodiscard]] bool tiesFilesTogether() const {
    return tree.takesCarry || tree.carryLeavesFunctions || waitsForEarlierKernels ||
           assumesLoneBlocks || emulatesLibcuBarrier || !withBarriers.empty() || !fillings.empty();
  }
};

} // namespace musaport
