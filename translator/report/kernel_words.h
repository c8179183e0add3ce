#pragma once

// How all formats speak of kernels and of the work list.

#include "report/assessment.h"

namespace musaport {

constexpr llvm::StringLiteral meaningOfReady =
    "Ready means that nothing known stops a kernel, not that it has run.";

/// "3 ready (1 cannot build yet), 0 emulated, 1 traps, 2 blocked".
std::string describeCounts(const KernelTable &table);
/// A sentence on how many statuses are exact.
std::string describeExactness(const KernelTable &table);
/// A sentence that names the commonest names of a missing library.
std::string describeCommonest(const WorkItem &item);
/// "frees 2 of 5 kernels", or where none is concerned, "host code, 3 uses".
std::string describeGain(const WorkItem &item);
/// What to do, in whole sentences.
std::string adviceFor(const WorkItem &item);

} // namespace musaport
