#pragma once

#include "base/tree.h"

namespace musaport::verify {

/// Leads from the paths of an original to those of its port, and back.
class PortLayout {
public:
  PortLayout(const Tree &original, const Tree &ported) : original_(original), ported_(ported) {}

  /// The counterpart below `root` of a path in either tree. Other paths, and what has none, stay.
  [[nodiscard]] std::filesystem::path moved(const std::filesystem::path &path,
                                            const std::filesystem::path &root) const {
    const std::filesystem::path &from =
        isWithin(path, ported_.root()) && !isWithin(original_.root(), ported_.root())
            ? ported_.root()
            : original_.root();
    if (!isWithin(path, from))
      return path;
    const std::filesystem::path same = (root / path.lexically_relative(from)).lexically_normal();
    if (hasCudaExtension(same) && root != original_.root() &&
        std::filesystem::exists(withOtherExtension(same)))
      return withOtherExtension(same);
    return std::filesystem::exists(same) ? same : path;
  }

private:
  const Tree &original_;
  const Tree &ported_;
};

} // namespace musaport::verify
