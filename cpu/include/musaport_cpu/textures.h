// Reading textures, and reading and writing surfaces.
#pragma once

namespace musaport::cpu {

template <typename Texel>
MUSAPORT_CPU_DEVICE Texel sample(musaTextureObject_t texture, TextureShape shape, float x,
                                 float y = 0, float z = 0, long index = 0) {
  using Channel = decltype(channelOf<Texel>(0));
  unsigned words[4];
  musaportSampleTexture(texture, shape, x, y, z, index, words);
  Channel channels[4];
  for (int i = 0; i < 4; ++i)
    channels[i] = std::is_same_v<Channel, float> ? Channel(__builtin_bit_cast(float, words[i]))
                                                 : Channel(words[i]);
  Texel texel;
  __builtin_memcpy(&texel, channels, sizeof texel);
  return texel;
}

template <typename T>
MUSAPORT_CPU_DEVICE T readSurface(musaSurfaceObject_t surface, int xBytes, int y, int z, int mode) {
  const void *address = musaportSurfaceAddress(surface, xBytes, y, z, sizeof(T), mode);
  return address != nullptr ? *static_cast<const T *>(address) : T{};
}

template <typename T>
MUSAPORT_CPU_DEVICE void writeSurface(T value, musaSurfaceObject_t surface, int xBytes, int y,
                                      int z, int mode) {
  if (void *address = musaportSurfaceAddress(surface, xBytes, y, z, sizeof(T), mode))
    *static_cast<T *>(address) = value;
}

} // namespace musaport::cpu

// clang-format off
#define MUSAPORT_CPU_LIST(...) __VA_ARGS__
#define MUSAPORT_CPU_TEXTURE(name, shape, parameters, ...) \
  template <typename T> \
  MUSAPORT_CPU_DEVICE T name(musaTextureObject_t texture, MUSAPORT_CPU_LIST parameters) { \
    return musaport::cpu::sample<T>(texture, musaport::cpu::TextureShape::shape, __VA_ARGS__); \
  } \
  template <typename T> \
  MUSAPORT_CPU_DEVICE void name(T *texel, musaTextureObject_t texture, MUSAPORT_CPU_LIST parameters) { \
    *texel = musaport::cpu::sample<T>(texture, musaport::cpu::TextureShape::shape, __VA_ARGS__); \
  }
MUSAPORT_CPU_TEXTURE(tex1Dfetch, linear, (int index), 0, 0, 0, index)
MUSAPORT_CPU_TEXTURE(tex1D, line, (float x), x)
MUSAPORT_CPU_TEXTURE(tex2D, plane, (float x, float y), x, y)
MUSAPORT_CPU_TEXTURE(tex3D, volume, (float x, float y, float z), x, y, z)
MUSAPORT_CPU_TEXTURE(tex1DLayered, lines, (float x, int layer), x, 0, 0, layer)
MUSAPORT_CPU_TEXTURE(tex2DLayered, planes, (float x, float y, int layer), x, y, 0, layer)
MUSAPORT_CPU_TEXTURE(texCubemap, cube, (float x, float y, float z), x, y, z)

#define MUSAPORT_CPU_SURFACE(name, parameters, ...) \
  template <typename T> \
  MUSAPORT_CPU_DEVICE T name##read(musaSurfaceObject_t surface, MUSAPORT_CPU_LIST parameters, \
                                   musaSurfaceBoundaryMode mode = musaBoundaryModeTrap) { \
    return musaport::cpu::readSurface<T>(surface, __VA_ARGS__, mode); \
  } \
  template <typename T> \
  MUSAPORT_CPU_DEVICE void name##read(T *value, musaSurfaceObject_t surface, MUSAPORT_CPU_LIST parameters, \
                                      musaSurfaceBoundaryMode mode = musaBoundaryModeTrap) { \
    *value = musaport::cpu::readSurface<T>(surface, __VA_ARGS__, mode); \
  } \
  template <typename T> \
  MUSAPORT_CPU_DEVICE void name##write(T value, musaSurfaceObject_t surface, MUSAPORT_CPU_LIST parameters, \
                                       musaSurfaceBoundaryMode mode = musaBoundaryModeTrap) { \
    musaport::cpu::writeSurface(value, surface, __VA_ARGS__, mode); \
  }
MUSAPORT_CPU_SURFACE(surf1D, (int xBytes), xBytes, 0, 0)
MUSAPORT_CPU_SURFACE(surf2D, (int xBytes, int y), xBytes, y, 0)
MUSAPORT_CPU_SURFACE(surf3D, (int xBytes, int y, int z), xBytes, y, z)
MUSAPORT_CPU_SURFACE(surf2DLayered, (int xBytes, int y, int layer), xBytes, y, layer)
// clang-format on

#undef MUSAPORT_CPU_SURFACE
#undef MUSAPORT_CPU_TEXTURE
#undef MUSAPORT_CPU_LIST
