#pragma once

#include "array.h"

#include <memory>

namespace musaport::cpu {

/// What a texture or surface object points to.
struct Texture {
  musaPitchedPtr memory;
  musaChannelFormatDesc format;
  size_t texelSize;
  musaExtent extent;
  musaTextureDesc sampling;
  /// Keeps the texels of an array alive.
  std::shared_ptr<musaArray> array;
};

} // namespace musaport::cpu
