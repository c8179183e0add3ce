// Bit counts, wide products and dot products.
#pragma once

#include <musaport_cpu/math/formats.h>

namespace musaport::cpu {

/// Lane `index` of a word that packs values of type Lane.
template <typename Lane>
MUSAPORT_CPU_ANYWHERE long long laneOf(unsigned word, unsigned index) {
  return static_cast<Lane>(word >> 8 * sizeof(Lane) * index);
}

/// Adds to `sum` each lane of `a` times a byte of `b`, from the byte `first` on.
template <typename Lane, typename Byte>
MUSAPORT_CPU_DEVICE unsigned dotProduct(unsigned a, unsigned b, unsigned sum, unsigned first) {
  for (unsigned i = 0; i < 4 / sizeof(Lane); ++i)
    sum += laneOf<Lane>(a, i) * laneOf<Byte>(b, first + i);
  return sum;
}

} // namespace musaport::cpu

// clang-format off
MUSAPORT_CPU_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
MUSAPORT_CPU_DEVICE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }
MUSAPORT_CPU_DEVICE int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
MUSAPORT_CPU_DEVICE int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
MUSAPORT_CPU_DEVICE int __ffs(int x) { return __builtin_ffs(x); }
MUSAPORT_CPU_DEVICE int __ffsll(long long x) { return __builtin_ffsll(x); }
MUSAPORT_CPU_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
MUSAPORT_CPU_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }

MUSAPORT_CPU_DEVICE int __hadd(int x, int y) { return (0LL + x + y) >> 1; }
MUSAPORT_CPU_DEVICE int __rhadd(int x, int y) { return (1LL + x + y) >> 1; }
MUSAPORT_CPU_DEVICE unsigned __uhadd(unsigned x, unsigned y) { return (0LL + x + y) >> 1; }
MUSAPORT_CPU_DEVICE unsigned __urhadd(unsigned x, unsigned y) { return (1LL + x + y) >> 1; }
MUSAPORT_CPU_DEVICE unsigned __sad(int x, int y, unsigned sum) { return sum + __builtin_llabs(0LL + x - y); }
MUSAPORT_CPU_DEVICE unsigned __usad(unsigned x, unsigned y, unsigned sum) { return sum + __builtin_llabs(0LL + x - y); }

MUSAPORT_CPU_DEVICE int __mul24(int x, int y) { return 1LL * (int(unsigned(x) << 8) >> 8) * (int(unsigned(y) << 8) >> 8); }
MUSAPORT_CPU_DEVICE unsigned __umul24(unsigned x, unsigned y) { return (x & 0xFFFFFF) * (y & 0xFFFFFF); }
MUSAPORT_CPU_DEVICE int __mulhi(int x, int y) { return 1LL * x * y >> 32; }
MUSAPORT_CPU_DEVICE unsigned __umulhi(unsigned x, unsigned y) { return 1ULL * x * y >> 32; }
MUSAPORT_CPU_DEVICE long long __mul64hi(long long x, long long y) { return __int128_t{x} * y >> 64; }
MUSAPORT_CPU_DEVICE unsigned long long __umul64hi(unsigned long long x, unsigned long long y) { return __uint128_t{x} * y >> 64; }

MUSAPORT_CPU_DEVICE unsigned __byte_perm(unsigned x, unsigned y, unsigned selectors) {
  const unsigned long long bytes = static_cast<unsigned long long>(y) << 32 | x;
  unsigned result = 0;
  for (int i = 0; i < 4; ++i)
    result |= (bytes >> 8 * (selectors >> 4 * i & 7) & 0xFF) << 8 * i;
  return result;
}

#define MUSAPORT_CPU_DOT_PRODUCT(name, Lane, Vector, first) \
  MUSAPORT_CPU_DEVICE int name(int a, int b, int sum) { \
    return musaport::cpu::dotProduct<signed Lane, signed char>(a, b, sum, first); \
  } \
  MUSAPORT_CPU_DEVICE unsigned name(unsigned a, unsigned b, unsigned sum) { \
    return musaport::cpu::dotProduct<unsigned Lane, unsigned char>(a, b, sum, first); \
  } \
  MUSAPORT_CPU_DEVICE int name(Vector a, char4 b, int sum) { \
    return name(__builtin_bit_cast(int, a), __builtin_bit_cast(int, b), sum); \
  } \
  MUSAPORT_CPU_DEVICE unsigned name(u##Vector a, uchar4 b, unsigned sum) { \
    return name(__builtin_bit_cast(unsigned, a), __builtin_bit_cast(unsigned, b), sum); \
  }
MUSAPORT_CPU_DOT_PRODUCT(__dp4a, char, char4, 0)
MUSAPORT_CPU_DOT_PRODUCT(__dp2a_lo, short, short2, 0)
MUSAPORT_CPU_DOT_PRODUCT(__dp2a_hi, short, short2, 2)
#undef MUSAPORT_CPU_DOT_PRODUCT
// clang-format on
