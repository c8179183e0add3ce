#if defined(__cplusplus) && !defined(__MUSA_FP16_H__)
#define __MUSA_FP16_H__
#define __MUSA_FP16_TYPES_EXIST__

extern "C++" {
#include <musaport_cpu/math/formats.h>
#include <vector_functions.h>
}

#define MUSAPORT_CPU_TYPE(after) __half##after
#define MUSAPORT_CPU_NAME(before, after) before##half##after
#define MUSAPORT_CPU_FORMAT musaport::cpu::fp16()
#define MUSAPORT_CPU_OTHER __mt_bfloat16
#ifdef __MUSA_NO_HALF_CONVERSIONS__
#define MUSAPORT_CPU_CONVERTS 0
#else
#define MUSAPORT_CPU_CONVERTS 1
#endif
#ifdef __MUSA_NO_HALF_OPERATORS__
#define MUSAPORT_CPU_HAS_OPERATORS 0
#else
#define MUSAPORT_CPU_HAS_OPERATORS 1
#endif
#ifdef __MUSA_NO_HALF2_OPERATORS__
#define MUSAPORT_CPU_HAS_PAIR_OPERATORS 0
#else
#define MUSAPORT_CPU_HAS_PAIR_OPERATORS 1
#endif

extern "C++" {
// clang-format off
#include <musaport_cpu/math/sixteen_bit_types.h>
#include <musaport_cpu/math/sixteen_bit_functions.h>
// clang-format on

MUSAPORT_CPU_ANYWHERE __half2 __half2half2(__half a) {
  return {a, a};
}

#ifndef MUSA_NO_HALF
typedef __half half;
typedef __half2 half2;
#endif
}

#undef MUSAPORT_CPU_TYPE
#undef MUSAPORT_CPU_NAME
#undef MUSAPORT_CPU_FORMAT
#undef MUSAPORT_CPU_OTHER
#undef MUSAPORT_CPU_CONVERTS
#undef MUSAPORT_CPU_HAS_OPERATORS
#undef MUSAPORT_CPU_HAS_PAIR_OPERATORS

#endif
