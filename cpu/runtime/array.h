#pragma once

#include <musa_runtime_api.h>

#include <vector>

namespace musaport::cpu {

/// The bytes of a texel. Throws for a format that no texture can have.
size_t texelSize(const musaChannelFormatDesc &format);

} // namespace musaport::cpu

/// Texels in rows and slices, without gaps.
struct musaArray {
  [[nodiscard]] musaPitchedPtr pitched() {
    return {bytes.data(), extent.width * musaport::cpu::texelSize(format), extent.width,
            extent.height};
  }

  musaChannelFormatDesc format;
  /// In texels. No side is 0.
  musaExtent extent;
  std::vector<char> bytes;
};
