// From musaport: PTX's conversions to and from pairs of fp6 numbers.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_FP6_H)
#define MUSAPORT_SUPPORT_FP6_H

#include "bits.h"

#include "enter.h"
#ifdef __MUSACC__

#include <musa_fp6.h>

namespace musaport {

MUSAPORT_INLINE unsigned short to_e2m3x2(float low, float high) {
  return __musa_cvt_float2_to_fp6x2(make_float2(low, high), __MT_E2M3, musaRoundNearest);
}
MUSAPORT_INLINE __half2 e2m3x2_to_half2(unsigned short x) {
  return __half2(__musa_cvt_fp6x2_to_halfraw2(x, __MT_E2M3));
}
MUSAPORT_INLINE unsigned short to_e3m2x2(float low, float high) {
  return __musa_cvt_float2_to_fp6x2(make_float2(low, high), __MT_E3M2, musaRoundNearest);
}
MUSAPORT_INLINE __half2 e3m2x2_to_half2(unsigned short x) {
  return __half2(__musa_cvt_fp6x2_to_halfraw2(x, __MT_E3M2));
}

} // namespace musaport

#endif

MUSAPORT_EXPORT(to_e2m3x2)
MUSAPORT_EXPORT(e2m3x2_to_half2)
MUSAPORT_EXPORT(to_e3m2x2)
MUSAPORT_EXPORT(e3m2x2_to_half2)

#include "leave.h"
#endif
