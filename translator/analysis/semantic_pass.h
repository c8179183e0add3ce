#pragma once

#include "analysis/semantics.h"
#include "analysis/units.h"
#include "toolchain/cuda.h"

#include "llvm/Support/raw_ostream.h"

namespace musaport {

struct SemanticOptions {
  CudaToolkit cuda;
  UnitOptions units;
};

/// Has Clang parse each unit, in a process of its own. Throws UserError.
Semantics runSemanticPass(const Tree &tree, const RuleSet &rules, const SemanticOptions &options,
                          unsigned jobs, llvm::raw_ostream &progress);

} // namespace musaport
