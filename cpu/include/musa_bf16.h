#if defined(__cplusplus) && !defined(__MUSA_BF16_H__)
#define __MUSA_BF16_H__
#define __MUSA_BF16_TYPES_EXIST__

#include <musa_fp16.h>

#define MUSAPORT_CPU_TYPE(after) __mt_bfloat16##after
#define MUSAPORT_CPU_NAME(before, after) before##bfloat16##after
#define MUSAPORT_CPU_FORMAT musaport::cpu::bf16()
#define MUSAPORT_CPU_OTHER __half
#ifdef __MUSA_NO_BFLOAT16_CONVERSIONS__
#define MUSAPORT_CPU_CONVERTS 0
#else
#define MUSAPORT_CPU_CONVERTS 1
#endif
#ifdef __MUSA_NO_BFLOAT16_OPERATORS__
#define MUSAPORT_CPU_HAS_OPERATORS 0
#else
#define MUSAPORT_CPU_HAS_OPERATORS 1
#endif
#ifdef __MUSA_NO_BFLOAT162_OPERATORS__
#define MUSAPORT_CPU_HAS_PAIR_OPERATORS 0
#else
#define MUSAPORT_CPU_HAS_PAIR_OPERATORS 1
#endif

extern "C++" {
// clang-format off
#include <musaport_cpu/math/sixteen_bit_types.h>
#include <musaport_cpu/math/sixteen_bit_functions.h>
// clang-format on

MUSAPORT_CPU_ANYWHERE __mt_bfloat162 __bfloat162bfloat162(__mt_bfloat16 a) {
  return {a, a};
}

#ifndef __MUSA_NO_HALF_CONVERSIONS__
MUSAPORT_CPU_ANYWHERE __half::__half(__mt_bfloat16 value) : __half(__bfloat162float(value)) {}
#endif
#if MUSAPORT_CPU_CONVERTS
MUSAPORT_CPU_ANYWHERE __mt_bfloat16::__mt_bfloat16(__half value)
    : __mt_bfloat16(__half2float(value)) {}
#endif

// The Math API Reference lists these for bf16, and not for half.
// clang-format off
MUSAPORT_CPU_MASK(eq) MUSAPORT_CPU_MASK(equ)
#ifdef __MUSACC__
MUSAPORT_CPU_FUSED(_relu, x <= 0 ? 0 : x)
MUSAPORT_CPU_DEVICE __mt_bfloat162 h2tanh(__mt_bfloat162 a) { return {htanh(a.x), htanh(a.y)}; }
MUSAPORT_CPU_DEVICE __mt_bfloat162 h2tanh_approx(__mt_bfloat162 a) { return h2tanh(a); }
#endif

#ifndef MUSA_NO_BFLOAT16
typedef __mt_bfloat16 mt_bfloat16;
typedef __mt_bfloat162 mt_bfloat162;
#endif
// clang-format on
}

#undef MUSAPORT_CPU_TYPE
#undef MUSAPORT_CPU_NAME
#undef MUSAPORT_CPU_FORMAT
#undef MUSAPORT_CPU_OTHER
#undef MUSAPORT_CPU_CONVERTS
#undef MUSAPORT_CPU_HAS_OPERATORS
#undef MUSAPORT_CPU_HAS_PAIR_OPERATORS

#endif
