#pragma once

// A build may compile one source several times: with other macros, or for several architectures.
// Each is a configuration, and a unit of its own for `verify`.

#include "toolchain/unit.h"

namespace musaport::verify {

/// A unit for each architecture of each CUDA unit.
std::vector<Unit> withEachArchitecture(llvm::ArrayRef<Unit> units);

/// Names each unit by the flags that not all units of its source have. The units are sorted by
/// source.
std::vector<std::string> nameConfigurations(llvm::ArrayRef<Unit> units);

} // namespace musaport::verify
