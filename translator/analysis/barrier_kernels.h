#pragma once

#include "analysis/survey.h"

namespace musaport {

/// The call with which a kernel clears the emulated named barriers; see named_barriers.h.
constexpr llvm::StringLiteral prepareBarriers = "musaport_prepare_barriers";

/// The kernels that may reach an emulated named barrier and do not prepare it yet, as the offsets
/// of their opening braces, by entry index. Calls and macros are followed by name, which errs
/// towards too many kernels. Where a function can be reached without its name, as an operator, a
/// constructor or through a pointer, all kernels that are compiled with it count. Throws UserError.
std::map<std::size_t, std::set<std::size_t>> findBarrierKernels(const Survey &survey);

} // namespace musaport
