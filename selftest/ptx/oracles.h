#pragma once

// Two checks of lowered PTX whose expected values come from NVIDIA's compiler, and not from us.

#include "comparison.h"

namespace ptxcheck {

/// PTX with a kernel for each form, which stores the form's results for constant operands. ptxas
/// computes many of them itself.
std::string generateConstantKernels(const std::vector<Form> &forms);

/// Compares the constants in those kernels' machine code with what the lowering gives. Forms that
/// may differ are in `exceptions`, each with its reason.
int checkFolding(const std::vector<Form> &forms, const std::string &sass, Run lowered,
                 const std::string &exceptions);

/// Compares the number and widths of the memory accesses in each form's kernel.
int checkAccessWidths(const std::vector<Form> &forms, const std::string &originalSass,
                      const std::string &loweredSass);

} // namespace ptxcheck
