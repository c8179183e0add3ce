#pragma once

#include "toolchain/unit.h"

namespace musaport {

/// What a unit needs to include PyTorch's headers through one of our toolkits.
struct PyTorchFlags {
  /// The flags that the original and its port both need.
  Unit common;
  /// The port's folders, which come before PyTorch's.
  std::vector<Unit::Folder> forPort;
};

/// Takes the PyTorch that the units' flags name, or else that of `python3`. Gives nothing, and the
/// cause in `failure`, if there is none.
PyTorchFlags findPyTorch(const std::filesystem::path &toolkit, llvm::ArrayRef<Unit> units,
                         const std::filesystem::path &log, std::string &failure);

} // namespace musaport
