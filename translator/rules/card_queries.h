#pragma once

// The ways in which host code asks for a compute capability, and what support/card.h has in
// their place.

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace musaport {

/// What goes around the object in `prop.major`, and in `attributes.ptxVersion`.
constexpr llvm::StringLiteral deviceCardMacro = "MUSAPORT_CARD";
constexpr llvm::StringLiteral kernelCardMacro = "MUSAPORT_KERNEL_CARD";

/// A name of CUDA's that a port uses through a macro of a support header.
struct WrappedCall {
  llvm::StringRef cuda;
  llvm::StringRef wrapper;
  /// The attributes for which it gives a capability. Empty if it takes none.
  std::array<llvm::StringRef, 2> attributes;
};

llvm::ArrayRef<WrappedCall> capabilityQueries();
/// Those of dependent launch, which support/dependent_launch.h turns into nothing.
llvm::ArrayRef<WrappedCall> dependentLaunchCalls();
/// The runtime's and the driver's launch attribute that lets kernels overlap.
llvm::ArrayRef<WrappedCall> overlapAttributes();
/// CUDA's name for the wrapper of any of those. Empty for another name.
llvm::StringRef unwrapped(llvm::StringRef wrapper);

} // namespace musaport
