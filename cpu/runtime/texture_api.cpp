// The API that makes arrays, textures and surfaces.

#include "allocations.h"
#include "handles.h"
#include "stream.h"
#include "texture.h"

#include <algorithm>
#include <bit>

using namespace musaport::cpu;

size_t musaport::cpu::texelSize(const musaChannelFormatDesc &format) {
  const int bits = format.x;
  const bool isPair = format.y == bits && format.z == 0 && format.w == 0;
  const bool isQuad = format.y == bits && format.z == bits && format.w == bits;
  require((bits == 32 || bits == 16 || (bits == 8 && format.f != musaChannelFormatKindFloat)) &&
              format.f < musaChannelFormatKindNone &&
              (isPair || isQuad || (format.y | format.z | format.w) == 0),
          musaErrorInvalidChannelDescriptor);
  return static_cast<size_t>(bits + format.y + format.z + format.w) / 8;
}

namespace {

Texture textureOver(const musaResourceDesc *resource) {
  require(resource != nullptr);
  if (resource->resType == musaResourceTypeArray) {
    const auto array = Handles<musaArray>::find(resource->res.array.array);
    return {array->pitched(), array->format, texelSize(array->format), array->extent, {}, array};
  }
  if (resource->resType == musaResourceTypeLinear) {
    const auto &[start, format, size] = resource->res.linear;
    checkRange(start, size, /*isOnDevice=*/true);
    return {{start, size, size, 1}, format, texelSize(format), {size / texelSize(format), 1, 1}};
  }
  const auto &[start, format, width, height, pitch] = resource->res.pitch2D;
  require(resource->resType == musaResourceTypePitch2D && width > 0 && height > 0 &&
          width * texelSize(format) <= pitch);
  checkRange(start, ((height - 1) * pitch) + (width * texelSize(format)), /*isOnDevice=*/true);
  return {{start, pitch, width, height}, format, texelSize(format), {width, height, 1}};
}

unsigned long long addTexture(Texture texture) {
  return std::bit_cast<unsigned long long>(
      Handles<Texture>::add(std::make_shared<Texture>(std::move(texture))));
}

} // namespace

musaChannelFormatDesc musaCreateChannelDesc(int x, int y, int z, int w,
                                            musaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

musaError_t musaMallocArray(musaArray_t *array, const musaChannelFormatDesc *format, size_t width,
                            size_t height, unsigned flags) {
  return musaMalloc3DArray(array, format, {width, height, 0}, flags);
}

musaError_t musaMalloc3DArray(musaArray_t *array, const musaChannelFormatDesc *format,
                              musaExtent extent, unsigned flags) {
  return onDevice([&] {
    require(array != nullptr && format != nullptr && extent.width > 0);
    require(std::max({extent.width, extent.height, extent.depth}) <= 1 << 17);
    require((flags & musaArrayCubemap) == 0 ||
            (extent.width == extent.height && extent.depth > 0 && extent.depth % 6 == 0));
    extent = {extent.width, std::max<size_t>(extent.height, 1), std::max<size_t>(extent.depth, 1)};
    const size_t size = texelSize(*format) * extent.width * extent.height * extent.depth;
    *array = Handles<musaArray>::add(
        std::make_shared<musaArray>(musaArray{*format, extent, std::vector<char>(size)}));
  });
}

musaError_t musaFreeArray(musaArray_t array) {
  return onDevice([&] {
    if (array != nullptr)
      Handles<musaArray>::remove(array);
  });
}

musaError_t musaCreateTextureObject(musaTextureObject_t *texture, const musaResourceDesc *resource,
                                    const musaTextureDesc *sampling, const void *view) {
  return onDevice([&] {
    require(texture != nullptr && sampling != nullptr);
    require(view == nullptr && sampling->sRGB == 0, musaErrorNotSupported);
    Texture made = textureOver(resource);
    made.sampling = *sampling;
    const bool holdsFloats = made.format.f == musaChannelFormatKindFloat;
    const bool normalizes = sampling->readMode == musaReadModeNormalizedFloat;
    require(!normalizes || holdsFloats || made.format.x < 32, musaErrorInvalidNormSetting);
    require(sampling->filterMode == musaFilterModePoint || holdsFloats || normalizes ||
                resource->resType == musaResourceTypeLinear,
            musaErrorInvalidFilterSetting);
    *texture = addTexture(std::move(made));
  });
}

musaError_t musaDestroyTextureObject(musaTextureObject_t texture) {
  return onDevice([&] {
    if (texture == 0)
      return;
    // A kernel holds only the address.
    synchronizeDevice();
    Handles<Texture>::remove(std::bit_cast<const Texture *>(texture));
  });
}

musaError_t musaCreateSurfaceObject(musaSurfaceObject_t *surface,
                                    const musaResourceDesc *resource) {
  return onDevice([&] {
    require(surface != nullptr && resource != nullptr &&
            resource->resType == musaResourceTypeArray);
    *surface = addTexture(textureOver(resource));
  });
}

musaError_t musaDestroySurfaceObject(musaSurfaceObject_t surface) {
  return musaDestroyTextureObject(surface);
}
