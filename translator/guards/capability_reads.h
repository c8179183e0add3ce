#pragma once

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringSet.h"

namespace musaport {

struct Survey;

/// Where a tree can read a compute capability. Each set has a bit for each entry.
struct CapabilityFacts {
  /// The files that may be compiled with CUDA's properties of a device, or attributes of a kernel.
  llvm::BitVector nearProperties;
  /// Those that use MUSA's own and none of CUDA's, and all that are compiled only with such.
  llvm::BitVector forMusa;
  /// Those that may be compiled with the tree's own declaration of a query, such as a pointer that
  /// it loads itself.
  llvm::BitVector nearOwnQuery;
  /// The queries that may be asked for a capability: the tree names their attributes for it.
  llvm::StringSet<> queries;
};

/// Throws UserError.
CapabilityFacts findCapabilityFacts(const Survey &survey);

} // namespace musaport
