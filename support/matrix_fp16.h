// From musaport: the forms of PTX's mma that have fp16 or fp8 numbers. See matrix.h.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_MATRIX_FP16_H)
#define MUSAPORT_SUPPORT_MATRIX_FP16_H

#include "fp16.h"
#include "matrix.h"

#include "enter.h"
#ifdef __MUSACC__

namespace musaport {

struct F16Format {
  static constexpr int count = 2;
  static constexpr int unitCode = 2;
  static MUSAPORT_DEVICE float at(unsigned word, int i) {
    return __half2float(f16(word >> 16 * i));
  }
};

struct E5m2Format {
  static constexpr int count = 4;
  static constexpr int unitCode = 6;
  static MUSAPORT_DEVICE float at(unsigned word, int i) {
    return __half2float(f16(word >> 8 * i << 8));
  }
};

struct E4m3Format {
  static constexpr int count = 4;
  static constexpr int unitCode = 5;
  static MUSAPORT_DEVICE float at(unsigned word, int i) {
    return __half2float(e4m3_to_half(u8(word >> 8 * i)));
  }
};

// Sums in fp16 are widened, added up in fp32, and rounded once.

template <int Count>
MUSAPORT_DEVICE Fragment<float, 2 * Count> widen_sums(Fragment<unsigned, Count> pairs) {
  Fragment<float, 2 * Count> sums;
#pragma unroll
  for (int i = 0; i < 2 * Count; ++i)
    sums.registers[i] = F16Format::at(pairs.registers[i / 2], i % 2);
  return sums;
}

template <int Count>
MUSAPORT_DEVICE Fragment<unsigned, Count / 2> narrow_sums(Fragment<float, Count> sums) {
  Fragment<unsigned, Count / 2> pairs;
#pragma unroll
  for (int i = 0; i < Count / 2; ++i)
    pairs.registers[i] = u32(__floats2half2_rn(sums.registers[2 * i], sums.registers[2 * i + 1]));
  return pairs;
}

/// An operand of mma.m8n8k4, gathered from the 8 threads that hold it. That shape makes four
/// products at once, each by threads 4q to 4q + 3 and those 16 above them.
struct QuadPairOperand {
  unsigned words[8][2];
  /// Whether a thread holds all k of one line: a row of A, or a column of B. If not, it holds one k
  /// of four lines.
  bool holdsLines;

  MUSAPORT_DEVICE QuadPairOperand(Fragment<unsigned, 2> own, bool isByLines)
      : holdsLines(isByLines) {
#pragma unroll
    for (unsigned i = 0; i < 16; ++i)
      words[i / 2][i % 2] =
          musaport::from_lane(own.registers[i % 2], (lane_id() & 12) + i / 2 % 4 + i / 8 * 16);
  }

  MUSAPORT_DEVICE float at(int line, int k) const {
    const int element = holdsLines ? k : line % 4;
    return F16Format::at(words[holdsLines ? line : k + (line & 4)][element / 2], element % 2);
  }
};

/// The sums have one layout if the instruction keeps them in fp16, and another for fp32.
MUSAPORT_DEVICE Fragment<float, 8> mma_m8n8k4(Fragment<unsigned, 2> a, Fragment<unsigned, 2> b,
                                              Fragment<float, 8> sums, bool isAByRows,
                                              bool isBByColumns, bool sumsHalves) {
  const QuadPairOperand rows(a, isAByRows);
  const QuadPairOperand columns(b, isBByColumns);
  const int lane = s32(lane_id());
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    const int row = lane / 16 * 4 + (sumsHalves ? lane & 3 : (lane & 1) + (i & 2));
    const int column = sumsHalves ? i : (i & 5) + (lane & 2);
    for (int k = 0; k < 4; ++k)
      sums.registers[i] += rows.at(row, k) * columns.at(column, k);
  }
  return sums;
}

} // namespace musaport

#endif

MUSAPORT_TYPE(mma_f16, musaport::F16Format)
MUSAPORT_TYPE(mma_e5m2, musaport::E5m2Format)
MUSAPORT_TYPE(mma_e4m3, musaport::E4m3Format)
MUSAPORT_EXPORT(widen_sums)
MUSAPORT_EXPORT(narrow_sums)
MUSAPORT_EXPORT(mma_m8n8k4)

#include "leave.h"
#endif
