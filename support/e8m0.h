// From musaport: PTX's conversions to and from pairs of e8m0 scales. They are apart from fp8.h,
// because older toolkits have fp8 without them.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_E8M0_H)
#define MUSAPORT_SUPPORT_E8M0_H

#include "bits.h"

#include "enter.h"
#ifdef __MUSACC__

#include <musa_fp8.h>

namespace musaport {

MUSAPORT_INLINE unsigned short to_ue8m0x2_rz(float low, float high, bool keepsFinite) {
  return __musa_cvt_float2_to_e8m0x2(make_float2(low, high),
                                     keepsFinite ? __MT_SATFINITE : __MT_NOSAT, musaRoundZero);
}
MUSAPORT_INLINE unsigned short to_ue8m0x2_rp(float low, float high, bool keepsFinite) {
  return __musa_cvt_float2_to_e8m0x2(make_float2(low, high),
                                     keepsFinite ? __MT_SATFINITE : __MT_NOSAT, musaRoundPosInf);
}
MUSAPORT_INLINE __mt_bfloat162 ue8m0x2_to_bfloat162(unsigned short x) {
  return __mt_bfloat162(__musa_cvt_e8m0x2_to_bf162raw(x));
}

} // namespace musaport

#endif

MUSAPORT_EXPORT(to_ue8m0x2_rz)
MUSAPORT_EXPORT(to_ue8m0x2_rp)
MUSAPORT_EXPORT(ue8m0x2_to_bfloat162)

#include "leave.h"
#endif
