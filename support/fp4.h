// From musaport: PTX's conversions to and from pairs of fp4 numbers.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_FP4_H)
#define MUSAPORT_SUPPORT_FP4_H

#include "bits.h"

#include "enter.h"
#ifdef __MUSACC__

#include <musa_fp4.h>

namespace musaport {

MUSAPORT_INLINE unsigned char to_e2m1x2(float low, float high) {
  return __musa_cvt_float2_to_fp4x2(make_float2(low, high), __MT_E2M1, musaRoundNearest);
}
MUSAPORT_INLINE __half2 e2m1x2_to_half2(unsigned char x) {
  return __half2(__musa_cvt_fp4x2_to_halfraw2(x, __MT_E2M1));
}

} // namespace musaport

#endif

MUSAPORT_EXPORT(to_e2m1x2)
MUSAPORT_EXPORT(e2m1x2_to_half2)

#include "leave.h"
#endif
