// From musaport: PTX's conversions to pairs of fp8 numbers.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_FP8_H)
#define MUSAPORT_SUPPORT_FP8_H

#include "bits.h"

#include "enter.h"
#ifdef __MUSACC__

#include <musa_fp8.h>

namespace musaport {

MUSAPORT_INLINE unsigned short to_fp8x2(float low, float high, __mt_fp8_interpretation_t format) {
  return u16(__musa_cvt_float_to_fp8(low, __MT_SATFINITE, format) |
             __musa_cvt_float_to_fp8(high, __MT_SATFINITE, format) << 8);
}

MUSAPORT_INLINE unsigned short to_e4m3x2(float low, float high) {
  return to_fp8x2(low, high, __MT_E4M3);
}
MUSAPORT_INLINE unsigned short to_e5m2x2(float low, float high) {
  return to_fp8x2(low, high, __MT_E5M2);
}

} // namespace musaport

#endif

MUSAPORT_EXPORT(to_e4m3x2)
MUSAPORT_EXPORT(to_e5m2x2)

#include "leave.h"
#endif
