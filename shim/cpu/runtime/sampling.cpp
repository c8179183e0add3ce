// How device code reads a texture and reaches a surface, as CUDA's programming guide describes it.

#include "block.h"
#include "texture.h"

#include <musaport_cpu/math/formats.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace musaport::cpu {
namespace {

/// Four channels, each a float's bits or an integer.
using Texel = std::array<unsigned, 4>;
/// An index on each axis, where -1 is the border.
using TexelIndex = std::array<long, 3>;

char *addressOf(const Texture &texture, size_t xBytes, size_t y, size_t z) {
  return static_cast<char *>(texture.memory.ptr) +
         (((z * texture.memory.ysize) + y) * texture.memory.pitch) + xBytes;
}

bool givesFloats(const Texture &texture) {
  return texture.format.f == musaChannelFormatKindFloat ||
         texture.sampling.readMode == musaReadModeNormalizedFloat;
}

unsigned readChannel(const Texture &texture, const char *address) {
  const int bits = texture.format.x;
  unsigned word = 0;
  std::memcpy(&word, address, static_cast<size_t>(bits) / 8);
  if (texture.format.f == musaChannelFormatKindFloat)
    return bits == 16 ? std::bit_cast<unsigned>(decode(word, fp16())) : word;
  const bool isSigned = texture.format.f == musaChannelFormatKindSigned;
  const int value =
      isSigned ? static_cast<int>(word << (32 - bits)) >> (32 - bits) : static_cast<int>(word);
  if (!givesFloats(texture))
    return static_cast<unsigned>(value);
  const auto greatest = static_cast<float>((1 << (isSigned ? bits - 1 : bits)) - 1);
  return std::bit_cast<unsigned>(std::max(static_cast<float>(value) / greatest, -1.0F));
}

Texel fetchTexel(const Texture &texture, const TexelIndex &at) {
  Texel texel{};
  if (std::ranges::min(at) < 0) {
    std::memcpy(texel.data(), texture.sampling.borderColor, sizeof texel);
    return texel;
  }
  const char *address = addressOf(texture, static_cast<size_t>(at[0]) * texture.texelSize,
                                  static_cast<size_t>(at[1]), static_cast<size_t>(at[2]));
  const size_t channelSize = static_cast<size_t>(texture.format.x) / 8;
  for (size_t i = 0; i * channelSize < texture.texelSize; ++i)
    texel[i] = readChannel(texture, address + (i * channelSize));
  return texel;
}

long bringInside(long index, long size, musaTextureAddressMode mode) {
  if (index >= 0 && index < size)
    return index;
  const long inPeriod = ((index % (2 * size)) + (2 * size)) % (2 * size);
  switch (mode) {
  case musaAddressModeWrap:
    return inPeriod % size;
  case musaAddressModeMirror:
    return inPeriod < size ? inPeriod : (2 * size) - 1 - inPeriod;
  case musaAddressModeBorder:
    return -1;
  default:
    return std::clamp(index, 0L, size - 1);
  }
}

/// The two texels that a coordinate lies between, and the weight of the second.
struct Neighbours {
  std::array<long, 2> index;
  float weight;
};

Neighbours locate(const musaTextureDesc &sampling, musaTextureAddressMode mode, float coordinate,
                  size_t extent) {
  const auto size = static_cast<long>(extent);
  const bool isLinear = sampling.filterMode == musaFilterModeLinear;
  if (sampling.normalizedCoords != 0)
    coordinate *= static_cast<float>(size);
  else if (mode != musaAddressModeBorder)
    mode = musaAddressModeClamp;
  const float position = isLinear ? coordinate - 0.5F : coordinate;
  const long first = toInteger<int>(position, musaRoundMinInf);
  // A weight has eight binary digits.
  const float weight =
      isLinear ? std::rint(saturate(position - static_cast<float>(first)) * 256) / 256 : 0;
  return {{bringInside(first, size, mode), bringInside(first + 1, size, mode)}, weight};
}

Texel blend(const Texture &texture, const std::array<Neighbours, 3> &axes) {
  std::array<float, 4> sum{};
  for (unsigned corner = 0; corner < 8; ++corner) {
    float weight = 1;
    TexelIndex at;
    for (unsigned axis = 0; axis < 3; ++axis) {
      const unsigned side = corner >> axis & 1;
      weight *= side == 1 ? axes[axis].weight : 1 - axes[axis].weight;
      at[axis] = axes[axis].index[side];
    }
    if (weight == 0)
      continue;
    const Texel texel = fetchTexel(texture, at);
    for (size_t i = 0; i < sum.size(); ++i)
      sum[i] += weight * std::bit_cast<float>(texel[i]);
  }
  return std::bit_cast<Texel>(sum);
}

/// Turns a direction into the coordinates on a face of a cube, and gives the face.
long projectOnCube(std::array<float, 3> &at) {
  const auto [x, y, z] = at;
  const float major = std::max({std::fabs(x), std::fabs(y), std::fabs(z)});
  const size_t axis = std::fabs(z) == major ? 2 : std::fabs(y) == major ? 1 : 0;
  const size_t face = (2 * axis) + (at[axis] < 0 ? 1 : 0);
  const std::array s{-z, z, x, x, x, -x};
  const std::array t{-y, -y, z, -z, -y, -y};
  at = {((s[face] / major) + 1) / 2, ((t[face] / major) + 1) / 2, 0};
  return static_cast<long>(face);
}

Texel sampleAt(const Texture &texture, TextureShape shape, std::array<float, 3> at, long index) {
  if (shape == TextureShape::linear)
    return static_cast<size_t>(index) < texture.extent.width ? fetchTexel(texture, {index, 0, 0})
                                                             : Texel{};
  musaTextureDesc sampling = texture.sampling;
  if (shape == TextureShape::cube) {
    index = projectOnCube(at);
    sampling.normalizedCoords = 1;
    std::ranges::fill(sampling.addressMode, musaAddressModeClamp);
  }
  const std::array sizes{texture.extent.width, texture.extent.height, texture.extent.depth};
  const size_t dimensions = shape == TextureShape::volume                                 ? 3
                            : shape == TextureShape::line || shape == TextureShape::lines ? 1
                                                                                          : 2;
  std::array<Neighbours, 3> axes{};
  axes[2].index[0] = std::clamp(index, 0L, static_cast<long>(sizes[2]) - 1);
  for (size_t axis = 0; axis < dimensions; ++axis)
    axes[axis] = locate(sampling, sampling.addressMode[axis], at[axis], sizes[axis]);
  if (axes[0].weight + axes[1].weight + axes[2].weight > 0)
    return blend(texture, axes);
  return fetchTexel(texture, {axes[0].index[0], axes[1].index[0], axes[2].index[0]});
}

} // namespace
} // namespace musaport::cpu

using namespace musaport::cpu;

void musaportSampleTexture(unsigned long long texture, TextureShape shape, float x, float y,
                           float z, long index, unsigned *channels) {
  std::ranges::copy(sampleAt(*std::bit_cast<const Texture *>(texture), shape, {x, y, z}, index),
                    channels);
}

void *musaportSurfaceAddress(unsigned long long surface, int xBytes, int y, int z, unsigned size,
                             int boundaryMode) {
  const Texture &texture = *std::bit_cast<const Texture *>(surface);
  const auto clampTo = [](int index, size_t last) {
    return std::min(static_cast<size_t>(std::max(index, 0)), last);
  };
  const size_t inX = clampTo(xBytes, texture.memory.pitch - size);
  const size_t inY = clampTo(y, texture.extent.height - 1);
  const size_t inZ = clampTo(z, texture.extent.depth - 1);
  if (boundaryMode == musaBoundaryModeClamp ||
      (std::cmp_equal(inX, xBytes) && std::cmp_equal(inY, y) && std::cmp_equal(inZ, z)))
    return addressOf(texture, inX, inY, inZ);
  if (boundaryMode == musaBoundaryModeTrap)
    Block::running().fail(musaErrorIllegalAddress, "an access lies outside its surface");
  return nullptr;
}
