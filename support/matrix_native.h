// From musaport: PTX's mma on the matrix unit of mp_31, under MUSAPORT_NATIVE. The unit's built-ins
// and layouts are taken from MUTLASS. No card has run this.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_MATRIX_NATIVE_H)
#define MUSAPORT_SUPPORT_MATRIX_NATIVE_H

#include "fragment.h"

#include "enter.h"
#ifdef __MUSACC__

namespace musaport {

/// The unit's number for a pair of formats, or -1 if it is not known to take them.
template <typename A, typename B>
struct UnitType {
  static constexpr int a = A::unitCode;
  static constexpr int b = B::unitCode;
  static constexpr int code = a == b ? a : a == 5 && b == 6 ? 11 : a == 6 && b == 5 ? 12 : -1;
};

#ifdef MUSAPORT_USES_MP31_UNITS

/// The unit has A and B where PTX has, except that A's registers go by row and then by k.
template <typename A, typename B, int BCount>
MUSAPORT_DEVICE Fragment<int, 4> multiply_on_unit(Fragment<unsigned, 2 * BCount> a,
                                                  Fragment<unsigned, BCount> b) {
  constexpr int type = UnitType<A, B>::code;
  constexpr int isSigned = type == 1;
  constexpr int rowsByColumns = 1;
  // One call takes two registers of B, but only one of 8-bit elements.
  constexpr int taken = A::count == 4 ? 1 : BCount;
  constexpr int k = 4 * A::count * taken;
  // PTX ignores the low bits of a tf32 number. What the unit does with them is unknown.
  constexpr unsigned used = A::count == 1 ? 0xFFFFE000U : 0xFFFFFFFFU;
  Fragment<int, 4> sums{};
  int *const c = sums.registers;
#pragma unroll
  for (int first = 0; first < BCount; first += taken) {
    int left[2 * taken];
    int right[taken];
#pragma unroll
    for (int i = 0; i < taken; ++i) {
      left[i] = s32(a.registers[2 * (first + i)] & used);
      left[taken + i] = s32(a.registers[2 * (first + i) + 1] & used);
      right[i] = s32(b.registers[first + i] & used);
    }
    if constexpr (k == 4)
      __musa_wmma_m16n8k4_mma(c, left, right, c, 0, 0, 0, 0, isSigned, rowsByColumns, type);
    else if constexpr (k == 8)
      __musa_wmma_m16n8k8_mma(c, left, right, c, 0, 0, 0, 0, isSigned, rowsByColumns, type);
    else
      __musa_wmma_m16n8k16_mma(c, left, right, c, 0, 0, 0, 0, isSigned, rowsByColumns, type);
  }
  return sums;
}

/// The unit starts from zero, so that only its result needs to change layout. In that, lane l has
/// column l % 8 of the rows l / 8 + 4i. Two PTX groups, g and g + 4, need different registers of
/// the same lanes, so they take their two columns in opposite orders: four shuffles in all.
template <typename A, typename B, int BCount, typename Sum>
MUSAPORT_DEVICE Fragment<Sum, 4> mma_on_unit(Fragment<unsigned, 2 * BCount> a,
                                             Fragment<unsigned, BCount> b, Fragment<Sum, 4> sums) {
  const Fragment<int, 4> products = musaport::multiply_on_unit<A, B, BCount>(a, b);
  const unsigned lane = lane_id();
  const bool isOddColumn = lane % 2 != 0;
  const bool isLateGroup = lane >= 16;
  const unsigned holder = 8 * (lane / 4 % 4) + 2 * (lane % 4) + lane / 16;
#pragma unroll
  for (int i = 0; i < 4; i += 2) {
    const int early = products.registers[i];
    const int late = products.registers[i + 1];
    const int first = musaport::from_lane(isOddColumn ? late : early, holder);
    const int second = musaport::from_lane(isOddColumn ? early : late, holder ^ 1);
    sums.registers[i] += musaport::as<Sum>(isLateGroup ? second : first);
    sums.registers[i + 1] += musaport::as<Sum>(isLateGroup ? first : second);
  }
  return sums;
}

#endif

} // namespace musaport

#endif

#include "leave.h"
#endif
