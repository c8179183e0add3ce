// From musaport: PTX's mma.sp. A holds half of its elements, and its metadata says where in k they
// stand. So one register of A goes with two of B, from which the elements that it meets are picked.
// The others are not multiplied by zero, which would turn an infinity into NaN. See matrix.h.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_MATRIX_SPARSE_H)
#define MUSAPORT_SUPPORT_MATRIX_SPARSE_H

#include "matrix.h"

#include "enter.h"
#ifdef __MUSACC__

namespace musaport {

/// The elements of two registers of B that `places` names, with two bits for each. Wide elements
/// are picked as halves of a register, from both. Narrow ones are picked as bytes, two from each.
template <bool IsWide>
MUSAPORT_DEVICE unsigned picked(unsigned low, unsigned high, unsigned places) {
  const unsigned long long both = u64(high) << 32 | low;
  unsigned word = 0;
#pragma unroll
  for (unsigned i = 0; i < (IsWide ? 2 : 4); ++i) {
    const unsigned place = places >> 2 * i & 3;
    word |= IsWide ? u32(u16(both >> 16 * place)) << 16 * i
                   : u32(u8(both >> (8 * place + 32 * (i / 2)))) << 8 * i;
  }
  return word;
}

/// `selector` says which threads of a group have the metadata. For each slice of k, one of them has
/// that of both rows, or with narrow elements, two have one row each.
template <typename A, typename B, int Count, typename Sum>
MUSAPORT_DEVICE Fragment<Sum, 4> mma_sparse(Fragment<unsigned, Count> a,
                                            Fragment<unsigned, Count> b, Fragment<Sum, 4> sums,
                                            unsigned metadata, unsigned selector) {
  constexpr bool isWide = A::count <= 2;
  constexpr unsigned slices = Count / 2;
  const unsigned group = lane_id() / 4;
  const unsigned place = lane_id() % 4;
#pragma unroll
  for (unsigned slice = 0; slice < slices; ++slice) {
    const unsigned holder = 4 * group + (slices * selector + slice) * (isWide ? 1 : 2);
    const unsigned upper = musaport::from_lane(metadata, holder);
    const unsigned lower = isWide ? upper >> 16 : musaport::from_lane(metadata, holder + 1);
#pragma unroll
    for (unsigned share = 0; share < 4; ++share) {
      const unsigned parts[]{musaport::from_lane(a.registers[2 * slice], 4 * group + share),
                             musaport::from_lane(a.registers[2 * slice + 1], 4 * group + share)};
#pragma unroll
      for (unsigned column = 0; column < 2; ++column) {
        const unsigned own = b.registers[2 * slice + share / 2];
        const unsigned first = 8 * place + 4 * column + 2 * (share % 2);
        const unsigned low = musaport::from_lane(own, first);
        const unsigned high = musaport::from_lane(own, first + 1);
#pragma unroll
        for (unsigned row = 0; row < 2; ++row) {
          const unsigned places = (row == 0 ? upper : lower) >> (isWide ? 4 : 8) * share;
          Sum &sum = sums.registers[2 * row + column];
          sum = musaport::add_products(A(), B(), parts[row],
                                       musaport::picked<isWide>(low, high, places), sum);
        }
      }
    }
  }
  return sums;
}

} // namespace musaport

#endif

MUSAPORT_EXPORT_TYPED(mma_sparse)

#include "leave.h"
#endif
