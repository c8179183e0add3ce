#ifndef __CHANNEL_DESCRIPTOR_H__
#define __CHANNEL_DESCRIPTOR_H__

#include <musa_runtime_api.h>

#ifdef __cplusplus
extern "C++" {

namespace musaport {
namespace cpu {
/// The type of a texel's channels: that of its `x`, or else its own.
template <typename Texel>
__host__ __device__ decltype(Texel::x) channelOf(int);
template <typename Texel>
__host__ __device__ Texel channelOf(long);
} // namespace cpu
} // namespace musaport

template <typename Texel>
inline musaChannelFormatDesc musaCreateChannelDesc() {
  typedef decltype(musaport::cpu::channelOf<Texel>(0)) Channel;
  const int bits = 8 * sizeof(Channel);
  const int count = 8 * sizeof(Texel) / bits;
  const musaChannelFormatKind kind = Channel(0.5) != 0 ? musaChannelFormatKindFloat
                                     : Channel(-1) < 1 ? musaChannelFormatKindSigned
                                                       : musaChannelFormatKindUnsigned;
  return musaCreateChannelDesc(bits, count > 1 ? bits : 0, count > 2 ? bits : 0,
                               count > 3 ? bits : 0, kind);
}

inline musaChannelFormatDesc musaCreateChannelDescHalf() {
  return musaCreateChannelDesc(16, 0, 0, 0, musaChannelFormatKindFloat);
}
}
#endif

#endif
