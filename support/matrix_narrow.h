// From musaport: the forms of PTX's mma that have fp6 or fp4 numbers, or a scale for each block of
// k. See matrix.h.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_MATRIX_NARROW_H)
#define MUSAPORT_SUPPORT_MATRIX_NARROW_H

#include "matrix_fp16.h"

#include "enter.h"
#ifdef __MUSACC__

namespace musaport {

/// A float without infinities or NaN. Each takes `Room` bits of a register, from bit `Lowest` up.
template <int ExponentBits, int FractionBits, int Room, int Lowest>
struct NarrowFormat {
  static constexpr int count = 32 / Room;
  static constexpr int unitCode = -1;
  static MUSAPORT_DEVICE float at(unsigned word, int i) {
    constexpr int bias = (1 << (ExponentBits - 1)) - 1;
    const unsigned bits = word >> (Room * i + Lowest);
    const unsigned exponent = bits >> FractionBits & ((1U << ExponentBits) - 1);
    const unsigned fraction = bits & ((1U << FractionBits) - 1);
    const unsigned units =
        exponent == 0 ? 2 * fraction : (fraction | 1U << FractionBits) << exponent;
    const float size = static_cast<float>(units) * (1.0F / (1 << (bias + FractionBits)));
    return (bits >> (ExponentBits + FractionBits) & 1) != 0 ? -size : size;
  }
};

using E3m2Format = NarrowFormat<3, 2, 8, 0>;
using E2m3Format = NarrowFormat<2, 3, 8, 0>;
using E2m1Format = NarrowFormat<2, 1, 4, 0>;
using E2m1ByteFormat = NarrowFormat<2, 1, 8, 2>;

// Scales are doubles, since the product of two may lie outside fp32 where the result does not.

struct Ue8m0Scale {
  static MUSAPORT_DEVICE double of(unsigned char bits) {
    return f64(bits == 0xFF ? ~0ULL : u64(bits + 1023 - 127) << 52);
  }
};

struct Ue4m3Scale {
  static MUSAPORT_DEVICE double of(unsigned char bits) { return E4m3Format::at(bits & 0x7FU, 0); }
};

/// A register of scales, the first byte of it that counts, and which threads of each 4 have it.
struct Scales {
  unsigned word;
  unsigned firstByte;
  unsigned holder;
};

MUSAPORT_DEVICE Scales scales(unsigned word, unsigned firstByte, unsigned holder) {
  return {word, firstByte, holder};
}

/// Each of the `blocks` runs of k has a scale for each row of A, and one for each column of B.
template <typename A, typename B, typename Scale>
MUSAPORT_DEVICE Fragment<float, 4> mma_scaled(Fragment<unsigned, 4> a, Fragment<unsigned, 2> b,
                                              Fragment<float, 4> sums, unsigned blocks, Scales ofA,
                                              Scales ofB) {
  const unsigned place = lane_id() % 4;
  unsigned rows[2];
  unsigned columns[2];
#pragma unroll
  for (unsigned i = 0; i < 2; ++i) {
    rows[i] =
        musaport::from_lane(ofA.word, lane_id() - place + 2 * ofA.holder + i) >> 8 * ofA.firstByte;
    columns[i] =
        musaport::from_lane(ofB.word, 4 * (2 * place + i) + ofB.holder) >> 8 * ofB.firstByte;
  }
  for (unsigned block = 0; block < blocks; ++block) {
    // Only fp4 has several blocks, and it has no NaN that a zero could not cancel.
    Fragment<unsigned, 2> part;
#pragma unroll
    for (unsigned slice = 0; slice < 2; ++slice)
      part.registers[slice] = (4 * slice + place) * blocks / 8 == block ? b.registers[slice] : 0;
    const Fragment<float, 4> products = musaport::mma<A, B>(a, part, Fragment<float, 4>{});
#pragma unroll
    for (unsigned i = 0; i < 4; ++i)
      sums.registers[i] +=
          static_cast<float>(Scale::of(u8(rows[i / 2] >> 8 * block)) *
                             Scale::of(u8(columns[i % 2] >> 8 * block)) * products.registers[i]);
  }
  return sums;
}

} // namespace musaport

#endif

MUSAPORT_TYPE(mma_e3m2, musaport::E3m2Format)
MUSAPORT_TYPE(mma_e2m3, musaport::E2m3Format)
MUSAPORT_TYPE(mma_e2m1, musaport::E2m1Format)
MUSAPORT_TYPE(mma_e2m1_byte, musaport::E2m1ByteFormat)
MUSAPORT_TYPE(mma_ue8m0, musaport::Ue8m0Scale)
MUSAPORT_TYPE(mma_ue4m3, musaport::Ue4m3Scale)
MUSAPORT_EXPORT(scales)
MUSAPORT_EXPORT_TYPED(mma_scaled)

#include "leave.h"
#endif
