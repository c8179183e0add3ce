/* Quad precision: CUDA's own where every target of this compilation has it, and software
   elsewhere. The list of targets is the same in the host and device passes, so they agree. */
#ifndef MUSAPORT_DEVICE_FP128_FUNCTIONS_H
#define MUSAPORT_DEVICE_FP128_FUNCTIONS_H
#pragma GCC system_header

#include <musaport/before_cuda.h>

#ifdef __CUDACC__

#define MUSAPORT_FIRST_OF(first, ...) first
#define MUSAPORT_OLDEST_OF(...) MUSAPORT_FIRST_OF(__VA_ARGS__, 0)
#ifndef MUSAPORT_SOFTWARE_FP128
#if MUSAPORT_OLDEST_OF(__CUDA_ARCH_LIST__) >= 1000 && defined(__SIZEOF_FLOAT128__)
#define MUSAPORT_SOFTWARE_FP128 0
#else
#define MUSAPORT_SOFTWARE_FP128 1
#endif
#endif

#if MUSAPORT_SOFTWARE_FP128
#include <musaport/fp128/device_functions.h>
#else
#include_next <crt/device_fp128_functions.h>
#endif

#endif
#endif
