#if defined(__cplusplus) && !defined(__MUSA_FP6_H__)
#define __MUSA_FP6_H__
#define __MUSA_FP6_TYPES_EXIST__

#include <musa_fp8.h>

extern "C++" {

typedef unsigned char __mt_fp6_storage_t;
typedef unsigned short __mt_fp6x2_storage_t;
typedef unsigned int __mt_fp6x4_storage_t;
enum __mt_fp6_interpretation_t { __MT_E2M3, __MT_E3M2 };

namespace musaport {
namespace cpu {

MUSAPORT_CPU_ANYWHERE Format formatOf(__mt_fp6_interpretation_t format) {
  return format == __MT_E2M3 ? e2m3() : e3m2();
}

MUSAPORT_CPU_ANYWHERE unsigned toFp6(double value, __mt_fp6_interpretation_t format,
                                     musaRoundMode mode) {
  return cpu::encode(value, cpu::formatOf(format), mode);
}

} // namespace cpu
} // namespace musaport

MUSAPORT_CPU_NARROW_TYPES(fp6, e2m3, musaport::cpu::FormatCodec<musaport::cpu::e2m3, 8>)
MUSAPORT_CPU_NARROW_TYPES(fp6, e3m2, musaport::cpu::FormatCodec<musaport::cpu::e3m2, 8>)
MUSAPORT_CPU_FINITE_CONVERSIONS(fp6, toFp6)
}

#endif
