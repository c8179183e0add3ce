#pragma once

#include "index/index.h"

namespace musaport {

/// What the index says about one file, which its own tokens do not show.
struct DeviceUses {
  /// The text that becomes device code through macros: their definitions, their calls at file
  /// scope, and the functions that they mark. Sorted and apart.
  std::vector<Span> texts;
  /// The functions and macros that the file calls, and that wait at a barrier of the whole block.
  llvm::DenseSet<Key> barrierNames;
};

/// The result goes by entry index.
std::map<std::size_t, DeviceUses> findDeviceUses(const Index &index);

} // namespace musaport
