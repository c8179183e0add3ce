#pragma once

// How all formats speak of kernels and of the work list.

#include "report/assessment.h"

namespace musaport {

constexpr llvm::StringLiteral meaningOfReady =
    "Ready means that nothing known stops a kernel, not that it has run.";

/// "3 ready, 0 emulated, 1 traps, 2 blocked".
std::string describeCounts(const KernelTable &table);
/// A sentence on the kernels that could run, if only their files compiled. Empty if there are none.
std::string describeHeldKernels(const KernelTable &table);
/// "frees 2 of 5 kernels", or where none is concerned, "host code, 3 uses".
std::string describeGain(const WorkItem &item);
/// One line on what to do.
std::string adviceFor(const WorkItem &item);

} // namespace musaport
