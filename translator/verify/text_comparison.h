#pragma once

#include "index/include_resolver.h"
#include "verify/references.h"

namespace musaport::verify {

/// Where nvcc gives no code to compare, a port's tokens can still show that it is not what musaport
/// makes of the original. Safe on any thread. Throws UserError.
class TextComparison {
public:
  TextComparison(const Tree &original, ReferencePorts &references, std::filesystem::path portedRoot)
      : original_(original), references_(references), portedRoot_(std::move(portedRoot)) {}

  /// The first place that differs in a unit of the original, as "FILE:LINE" of the port, or the
  /// name of a file that the port lacks. Empty if there is none. `portedSource` is the unit's port.
  std::string findDifference(const Unit &unit, const std::filesystem::path &portedSource,
                             bool skipsDeviceCode);

private:
  [[nodiscard]] std::vector<const Entry *> filesOf(const Unit &unit) const;

  const Tree &original_;
  ReferencePorts &references_;
  std::filesystem::path portedRoot_;
};

} // namespace musaport::verify
