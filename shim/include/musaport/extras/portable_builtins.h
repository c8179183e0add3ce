// Built-ins of mcc that plain C++ can give. Both toolkits read this.
#pragma once

#include <string.h>

namespace musaport {

/// Clamps a whole number. NaN gives 0, as in NVIDIA's conversions; MUSA's result is unknown.
template <typename Byte>
__host__ __device__ inline Byte saturateToByte(float whole, float lowest) {
  return static_cast<Byte>(whole == whole ? fminf(fmaxf(whole, lowest), lowest + 255.0F) : 0.0F);
}

} // namespace musaport

#define MUSAPORT_TO_BYTE(name, Byte, round, lowest)                                                \
  template <typename = void>                                                                       \
  __host__ __device__ inline Byte name(float x) {                                                  \
    return musaport::saturateToByte<Byte>(round(x), lowest);                                       \
  }
MUSAPORT_TO_BYTE(__float2char_rn_sat, signed char, rintf, -128.0F)
MUSAPORT_TO_BYTE(__float2char_rz_sat, signed char, truncf, -128.0F)
MUSAPORT_TO_BYTE(__float2uchar_rz_sat, unsigned char, truncf, 0.0F)
MUSAPORT_TO_BYTE(__musa_f2uc_rn_sat, unsigned char, rintf, 0.0F)
MUSAPORT_TO_BYTE(__musa_f2uc_rz_sat, unsigned char, truncf, 0.0F)
#undef MUSAPORT_TO_BYTE

template <typename = void>
__host__ __device__ inline float __musa_exp2_f(float x) {
  return exp2f(x);
}

template <typename = void>
__host__ __device__ inline unsigned __bfe_u32(unsigned value, unsigned first, unsigned count) {
  const unsigned shifted = first < 32 ? value >> first : 0;
  return count < 32 ? shifted & ((1U << count) - 1) : shifted;
}

template <typename = void>
__device__ inline void __syncthreads_lm() {
  __syncthreads();
}

/// To nearest, with ties to even, as the portable code beside its use in MUTLASS rounds.
template <typename = void>
__host__ __device__ inline float __musa_float_to_tf32(float x) {
  constexpr unsigned unit = 1U << 13;
  unsigned bits;
  memcpy(&bits, &x, sizeof bits);
  bits = (x == x ? bits + unit / 2 - 1 + bits / unit % 2 : 0x7FFFFFFFU) & ~(unit - 1);
  memcpy(&x, &bits, sizeof x);
  return x;
}

/// Generic and global addresses are the same here.
template <typename = void>
__device__ inline void *__musa_ptr_gen_to_global(const void *pointer) {
  return const_cast<void *>(pointer);
}

/// A hint to mcc's optimiser.
template <typename = void>
__device__ inline void __musa_loop_transparent_outermost() {}
