#pragma once

#include "index/index.h"

namespace musaport {

/// The call with which a kernel clears the emulated named barriers; see named_barriers.h.
constexpr llvm::StringLiteral prepareBarriers = "musaport_prepare_barriers";

/// What emulated named barriers need of the code around them. Both go by entry index.
struct BarrierFacts {
  /// The kernels that may reach one and do not prepare it yet, as the offsets of their opening
  /// braces.
  std::map<std::size_t, std::set<std::size_t>> kernels;
  /// Where a warp may arrive at barrier 0: the calls in C++ that such kernels may reach and that
  /// wait at it. Each is `__syncthreads` or its kin alone, or the whole of a call such as
  /// `block.sync()`.
  std::map<std::size_t, std::set<std::pair<std::size_t, std::size_t>>> blockBarriers;
};

/// Calls, macros and pastes are followed by name, which errs towards too many kernels. Where a
/// function can be reached without its name, as an operator, a constructor or through a pointer,
/// all kernels that are compiled with it count. Throws UserError.
BarrierFacts followBarriers(const Survey &survey, const Index &index);

} // namespace musaport
