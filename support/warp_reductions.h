// From musaport: PTX's redux and match. MUSA documents the __reduce_ functions, and is not known to
// have the __match_ ones.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_WARP_REDUCTIONS_H)
#define MUSAPORT_SUPPORT_WARP_REDUCTIONS_H

#include "warp.h"

#include "enter.h"
#ifdef __MUSACC__

namespace musaport {

/// redux on floats, through integers that have the same order. A NaN becomes the integer that
/// always wins, or the one that always loses.
template <typename Mask>
MUSAPORT_DEVICE float reduce_floats(Mask mask, float value, bool isMax, bool isOfMagnitudes,
                                    bool keepsNan) {
  const int magnitude = s32(value) & 0x7FFFFFFF;
  const int ordered = s32(value) < 0 && !isOfMagnitudes ? ~magnitude : magnitude;
  const int nan = keepsNan ? 0x7FFFFFFF : ~0x7FFFFFFF;
  const int best =
      __reduce_max_sync(mask, magnitude > 0x7F800000 ? nan : (isMax ? ordered : ~ordered));
  const int result = isMax ? best : ~best;
  return f32(best == nan ? 0x7FFFFFFF : result < 0 ? result ^ 0x7FFFFFFF : result);
}

/// The lanes whose value is that of the lowest lane of `among`.
template <typename T>
MUSAPORT_DEVICE unsigned lanes_like_first(unsigned mask, T value, unsigned among) {
  return __ballot_sync(mask,
                       __shfl_sync(mask, value, s32(musaport::lowest_lane(among)), 32) == value);
}

template <typename T>
MUSAPORT_DEVICE unsigned match_any(unsigned mask, T value) {
  unsigned own = 0;
  for (unsigned rest = __ballot_sync(mask, 1); rest != 0;) {
    const unsigned same = musaport::lanes_like_first(mask, value, rest);
    own = (same >> lane_id() & 1) != 0 ? same : own;
    rest &= ~same;
  }
  return own;
}

template <typename T>
MUSAPORT_DEVICE unsigned match_all(unsigned mask, T value) {
  const unsigned present = __ballot_sync(mask, 1);
  return musaport::lanes_like_first(mask, value, present) == present ? present : 0;
}

} // namespace musaport

#endif

MUSAPORT_EXPORT(reduce_floats)
MUSAPORT_EXPORT(match_any)
MUSAPORT_EXPORT(match_all)
MUSAPORT_INTRINSIC(reduce_add_sync)
MUSAPORT_INTRINSIC(reduce_min_sync)
MUSAPORT_INTRINSIC(reduce_max_sync)
MUSAPORT_INTRINSIC(reduce_and_sync)
MUSAPORT_INTRINSIC(reduce_or_sync)
MUSAPORT_INTRINSIC(reduce_xor_sync)

#include "leave.h"
#endif
