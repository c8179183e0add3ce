// How device code reads a texture and reaches a surface, as CUDA's programming guide describes it.

#include "block.h"
#include "texture.h"

#include <musaport_cpu/math/formats.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

namespace musaport::cpu {
namespace {

// These run for every texel, and take results by pointer and coordinates one by one: copying small
// arrays that have just been filled would take most of their time.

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
  // With a constant size, each of these is one load.
  if (bits == 32)
    std::memcpy(&word, address, 4);
  else if (bits == 16)
    std::memcpy(&word, address, 2);
  else
    std::memcpy(&word, address, 1);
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

/// Writes four channels, each a float's bits or an integer. An index of -1 is the border.
inline void fetchTexel(const Texture &texture, long x, long y, long z, unsigned *channels) {
  if ((x | y | z) < 0) {
    std::memcpy(channels, texture.sampling.borderColor, sizeof texture.sampling.borderColor);
    return;
  }
  const char *address = addressOf(texture, static_cast<size_t>(x) * texture.texelSize,
                                  static_cast<size_t>(y), static_cast<size_t>(z));
  const size_t channelSize = static_cast<size_t>(texture.format.x) / 8;
  for (size_t i = 0; i < 4; ++i)
    channels[i] =
        i * channelSize < texture.texelSize ? readChannel(texture, address + (i * channelSize)) : 0;
}

inline long bringInside(long index, long size, musaTextureAddressMode mode) {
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

inline Neighbours locate(const musaTextureDesc &sampling, musaTextureAddressMode mode,
                         float coordinate, size_t extent) {
  const auto size = static_cast<long>(extent);
  const bool isLinear = sampling.filterMode == musaFilterModeLinear;
  if (sampling.normalizedCoords != 0)
    coordinate *= static_cast<float>(size);
  else if (mode != musaAddressModeBorder)
    mode = musaAddressModeClamp;
  const float position = isLinear ? coordinate - 0.5F : coordinate;
  constexpr float farOut = 0x1p40F;
  const float bounded = position > -farOut ? std::min(position, farOut) : -farOut;
  long first = static_cast<long>(bounded);
  first -= static_cast<float>(first) > bounded ? 1 : 0;
  if (!isLinear)
    return {{bringInside(first, size, mode)}, 0};
  // A weight has eight binary digits.
  const float weight = std::rint((bounded - static_cast<float>(first)) * 256) / 256;
  return {{bringInside(first, size, mode), bringInside(first + 1, size, mode)}, weight};
}

void blend(const Texture &texture, const Neighbours &x, const Neighbours &y, const Neighbours &z,
           unsigned *channels) {
  const auto share = [](const Neighbours &axis, unsigned side) {
    return side == 1 ? axis.weight : 1 - axis.weight;
  };
  std::array<float, 4> sum{};
  for (unsigned corner = 0; corner < (z.weight > 0 ? 8 : 4); ++corner) {
    const unsigned sideX = corner % 2, sideY = corner / 2 % 2, sideZ = corner / 4;
    const float weight = share(x, sideX) * share(y, sideY) * share(z, sideZ);
    if (weight == 0)
      continue;
    fetchTexel(texture, x.index[sideX], y.index[sideY], z.index[sideZ], channels);
    for (size_t i = 0; i < sum.size(); ++i)
      sum[i] += weight * std::bit_cast<float>(channels[i]);
  }
  std::memcpy(channels, sum.data(), sizeof sum);
}

void sampleAt(const Texture &texture, TextureShape shape, float x, float y, float z, long layer,
              unsigned *channels) {
  const musaTextureDesc &sampling = texture.sampling;
  const musaExtent &extent = texture.extent;
  const bool isFlat = shape == TextureShape::line || shape == TextureShape::lines;
  const Neighbours alongX = locate(sampling, sampling.addressMode[0], x, extent.width);
  const Neighbours alongY =
      isFlat ? Neighbours{} : locate(sampling, sampling.addressMode[1], y, extent.height);
  const Neighbours alongZ =
      shape == TextureShape::volume
          ? locate(sampling, sampling.addressMode[2], z, extent.depth)
          : Neighbours{{std::clamp(layer, 0L, static_cast<long>(extent.depth) - 1)}};
  if (alongX.weight + alongY.weight + alongZ.weight > 0)
    blend(texture, alongX, alongY, alongZ, channels);
  else
    fetchTexel(texture, alongX.index[0], alongY.index[0], alongZ.index[0], channels);
}

/// A direction picks a face of the cube, and a place on it.
void sampleCube(Texture faces, float x, float y, float z, unsigned *channels) {
  faces.sampling.normalizedCoords = 1;
  std::ranges::fill(faces.sampling.addressMode, musaAddressModeClamp);
  const float major = std::max({std::fabs(x), std::fabs(y), std::fabs(z)});
  const size_t axis = std::fabs(z) == major ? 2 : std::fabs(y) == major ? 1 : 0;
  const size_t face = (2 * axis) + (std::array{x, y, z}[axis] < 0 ? 1 : 0);
  const std::array s{-z, z, x, x, x, -x};
  const std::array t{-y, -y, z, -z, -y, -y};
  sampleAt(faces, TextureShape::planes, ((s[face] / major) + 1) / 2, ((t[face] / major) + 1) / 2, 0,
           static_cast<long>(face), channels);
}

} // namespace
} // namespace musaport::cpu

using namespace musaport::cpu;

void musaportSampleTexture(unsigned long long texture, TextureShape shape, float x, float y,
                           float z, long index, unsigned *channels) {
  const Texture &sampled = *std::bit_cast<const Texture *>(texture);
  if (shape == TextureShape::cube)
    sampleCube(sampled, x, y, z, channels);
  else if (shape != TextureShape::linear)
    sampleAt(sampled, shape, x, y, z, index, channels);
  else if (static_cast<size_t>(index) < sampled.extent.width)
    fetchTexel(sampled, index, 0, 0, channels);
  else
    std::fill_n(channels, 4, 0);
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
