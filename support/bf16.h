// From musaport: bf16 values in PTX's integer registers.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_BF16_H)
#define MUSAPORT_SUPPORT_BF16_H

#include "bits.h"
#include "halves.h"

#include "enter.h"
#ifdef __MUSACC__

#include <musa_bf16.h>

namespace musaport {

template <typename T>
MUSAPORT_INLINE __mt_bfloat16 bf16(T x) {
  return musaport::as<__mt_bfloat16>(x);
}
template <typename T>
MUSAPORT_INLINE __mt_bfloat162 bf16x2(T x) {
  return musaport::as<__mt_bfloat162>(x);
}

} // namespace musaport

#endif

MUSAPORT_TYPE(bf16, __mt_bfloat16)
MUSAPORT_TYPE(bf16x2, __mt_bfloat162)

MUSAPORT_EXPORT(bf16)
MUSAPORT_EXPORT(bf16x2)

MUSAPORT_INTRINSIC(bfloat162float)
MUSAPORT_INTRINSIC(double2bfloat16)
MUSAPORT_INTRINSIC(floats2bfloat162_rn)
MUSAPORT_INTRINSIC(float22bfloat162_rn)
MUSAPORT_INTRINSIC(halves2bfloat162)

MUSAPORT_ROUNDED(float2bfloat16)
MUSAPORT_ROUNDED(int2bfloat16)
MUSAPORT_ROUNDED(uint2bfloat16)
MUSAPORT_ROUNDED(ll2bfloat16)
MUSAPORT_ROUNDED(ull2bfloat16)

#include "leave.h"
#endif
