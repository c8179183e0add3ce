// From musaport: PTX's wgmma, a product of 64 rows by four warps. B lies in shared memory, and A
// there or in registers. Each thread reads what its own sums need, so the product is over for it
// when the call returns. Each warp has 16 rows of the sums, laid out as for mma; see matrix.h.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_WARPGROUP_H)
#define MUSAPORT_SUPPORT_WARPGROUP_H

#include "matrix_fp16.h"
#include "tensor_map.h"

#include "enter.h"
#ifdef __MUSACC__

namespace musaport {

/// The 32 bytes of k that one instruction takes from a row of A, or a column of B.
struct Line {
  unsigned words[8];
};

/// A matrix in shared memory, as its descriptor gives it. It is made of core matrices: 8 rows of 16
/// bytes, or with a swizzle, of the bytes that the swizzle spans.
struct SharedMatrix {
  unsigned start;
  /// The bytes between core matrices, in the two directions.
  unsigned leading;
  unsigned stride;
  unsigned span;
  unsigned firstRow;
  /// Whether k runs down the rows of memory. Only 16-bit elements may be so.
  bool isTransposed;

  MUSAPORT_DEVICE SharedMatrix(unsigned long long descriptor, bool transposed)
      : start(u32(descriptor & 0x3FFF) << 4), leading(u32(descriptor >> 16 & 0x3FFF) << 4),
        stride(u32(descriptor >> 32 & 0x3FFF) << 4),
        span(descriptor >> 62 == 0 ? 16 : 256U >> (descriptor >> 62)),
        firstRow(u32(descriptor >> 49 & 7)), isTransposed(transposed) {
#ifdef MUSAPORT_CPU_WARP_SIZE
    start = musaportWholeSharedAddress(start);
#endif
  }

  template <typename T>
  MUSAPORT_DEVICE T read(unsigned offset) const {
    return musaport::load(musaport::at<T>(
        __cvta_shared_to_generic(musaport::swizzled(start + offset, span, firstRow))));
  }

  MUSAPORT_DEVICE Line line(unsigned index) const {
    Line found{};
    if (!isTransposed) {
      const unsigned row = index / 8 * stride + index % 8 * span;
      for (unsigned i = 0; i < 8; ++i)
        found.words[i] = read<unsigned>(row + (span == 16 ? i / 4 * leading + i % 4 * 4 : 4 * i));
      return found;
    }
    const unsigned column = 2 * index / span * (span == 16 ? stride : leading) + 2 * index % span;
    for (unsigned k = 0; k < 16; ++k) {
      const unsigned row = k / 8 * (span == 16 ? leading : stride) + k % 8 * span;
      found.words[k / 2] |= u32(read<unsigned short>(row + column)) << k % 2 * 16;
    }
    return found;
  }
};

// Each kind of sum says how many a register holds, and adds their products to it.

struct FloatSums {
  using Product = float;
  static constexpr unsigned count = 1;
  static MUSAPORT_DEVICE unsigned add(unsigned sum, const float *products) {
    return u32(f32(sum) + products[0]);
  }
};

struct HalfSums {
  using Product = float;
  static constexpr unsigned count = 2;
  static MUSAPORT_DEVICE unsigned add(unsigned sums, const float *products) {
    return u32(__floats2half2_rn(F16Format::at(sums, 0) + products[0],
                                 F16Format::at(sums, 1) + products[1]));
  }
};

template <bool Saturates>
struct IntegerSums {
  using Product = unsigned;
  static constexpr unsigned count = 1;
  static MUSAPORT_DEVICE unsigned add(unsigned sum, const unsigned *products) {
    return Saturates ? musaport::add_saturating<1>({{sum}}, {{products[0]}}).registers[0]
                     : sum + products[0];
  }
};

/// What follows the matrices among the operands.
struct ProductOptions {
  bool keepsSums;
  bool negates;
};

/// Kernels have dozens of these products in a row, so it is not inlined.
template <typename A, typename B, typename Sums>
__device__ __attribute__((noinline)) void add_line_products(unsigned *sums, unsigned count,
                                                            const Line (&rows)[2], SharedMatrix b,
                                                            ProductOptions options) {
  using Product = typename Sums::Product;
  // Each 8 columns give a thread two of them, in each of its two rows.
  for (unsigned column = 2 * (lane_id() % 4), done = 0; done < count; column += 8) {
    Product products[4]{};
    for (unsigned side = 0; side < 2; ++side) {
      const Line line = b.line(column + side);
      for (unsigned row = 0; row < 2; ++row)
        for (unsigned i = 0; i < 8; ++i)
          products[2 * row + side] = musaport::add_products(
              A(), B(), rows[row].words[i], line.words[i], products[2 * row + side]);
    }
    for (Product &product : products)
      product = options.negates ? Product() - product : product;
    for (unsigned i = 0; i < 4; i += Sums::count, ++done)
      sums[done] = Sums::add(options.keepsSums ? sums[done] : 0, products + i);
  }
}

/// A thread's two rows of A, from the four threads that hold them as for mma.
MUSAPORT_DEVICE void gather_rows(const unsigned long long *registers, Line (&rows)[2]) {
#pragma unroll
  for (unsigned i = 0; i < 16; ++i)
    rows[i / 8].words[i % 8] =
        musaport::from_lane(u32(registers[i % 8 / 4 * 2 + i / 8]), (lane_id() & 28) + i % 4);
}

template <typename T>
MUSAPORT_DEVICE void write_sum(T &sum, const unsigned *sums, unsigned index, unsigned count) {
  if (index < count)
    musaport::write(sum, sums[index]);
}
template <typename T>
MUSAPORT_DEVICE void write_sum(const T &, const unsigned *, unsigned, unsigned) {}

/// `operands` are the instruction's: `count` registers of sums; A as four registers or a
/// descriptor; B's descriptor; whether to keep the sums; and for floats, the signs of A and B, and
/// whether each that lies in shared memory is transposed.
template <typename A, typename B, typename Sums, typename... Operands>
MUSAPORT_DEVICE void wgmma(unsigned count, bool isAInRegisters, Operands &&...operands) {
  // The zeros stand for the options that a format does not have.
  const unsigned long long all[]{u64(operands)..., 0, 0, 0, 0};
  unsigned sums[]{u32(operands)...};
  const unsigned long long *const rest = all + count + (isAInRegisters ? 4 : 1);
  Line rows[2];
  if (isAInRegisters) {
    musaport::gather_rows(all + count, rows);
  } else {
    const SharedMatrix a(all[count], rest[4] != 0);
    const unsigned row = warp_id() % 4 * 16 + lane_id() / 4;
    rows[0] = a.line(row);
    rows[1] = a.line(row + 8);
  }
  musaport::add_line_products<A, B, Sums>(sums, count, rows,
                                          SharedMatrix(rest[0], rest[isAInRegisters ? 4 : 5] != 0),
                                          {rest[1] != 0, (s32(rest[2]) < 0) != (s32(rest[3]) < 0)});
  unsigned index = 0;
  const int inOrder[]{(musaport::write_sum(operands, sums, index++, count), 0)...};
  static_cast<void>(inOrder);
}

} // namespace musaport

#endif

MUSAPORT_TYPE(sums_f32, musaport::FloatSums)
MUSAPORT_TYPE(sums_f16, musaport::HalfSums)
MUSAPORT_TYPE(sums_s32, musaport::IntegerSums<false>)
MUSAPORT_TYPE(sums_saturated, musaport::IntegerSums<true>)
MUSAPORT_EXPORT_WRITING(wgmma)

#include "leave.h"
#endif
