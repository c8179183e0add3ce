#if defined(__cplusplus) && !defined(__MUSA_FP4_H__)
#define __MUSA_FP4_H__
#define __MUSA_FP4_TYPES_EXIST__

#include <musa_fp6.h>

extern "C++" {

typedef unsigned char __mt_fp4_storage_t;
typedef unsigned char __mt_fp4x2_storage_t;
typedef unsigned short __mt_fp4x4_storage_t;
enum __mt_fp4_interpretation_t { __MT_E2M1 };

namespace musaport {
namespace cpu {

MUSAPORT_CPU_ANYWHERE Format formatOf(__mt_fp4_interpretation_t) {
  return e2m1();
}

MUSAPORT_CPU_ANYWHERE unsigned toFp4(double value, __mt_fp4_interpretation_t format,
                                     musaRoundMode mode) {
  return cpu::encode(value, cpu::formatOf(format), mode);
}

} // namespace cpu
} // namespace musaport

MUSAPORT_CPU_NARROW_TYPES(fp4, e2m1, musaport::cpu::FormatCodec<musaport::cpu::e2m1, 4>)
MUSAPORT_CPU_FINITE_CONVERSIONS(fp4, toFp4)
}

#endif
