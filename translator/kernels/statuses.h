#pragma once

#include "kernels/call_graph.h"

namespace musaport::kernels {

struct AssessedKernel {
  Kernel kernel;
  /// All that it reaches.
  std::vector<const Cause *> causes;
};

/// The kernels of one file, in the order of their lines.
std::vector<AssessedKernel> assessKernelsOf(const CodeMap &map, const CallGraph &graph);

} // namespace musaport::kernels
