/* The words that place a function or a variable. A plain host compiler ignores them. */
#ifndef MUSAPORT_CPU_ATTRIBUTES_H
#define MUSAPORT_CPU_ATTRIBUTES_H
/* Without this, muThrust undefines __host__ and __device__. */
#define __HOST_DEFINES_H__

#ifdef __MUSACC__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
/* Clang has managed variables only for HIP, so mcc finds them by this annotation. */
#define __managed__ __attribute__((device, annotate("musaport.managed")))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#else
#ifndef __host__
#define __host__
#endif
#ifndef __device__
#define __device__
#endif
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif

#define __grid_constant__
#define __maxnreg__(count)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#ifndef __forceinline__
#define __forceinline__ __inline__ __attribute__((always_inline))
#endif
#define MUSARTAPI
#define MUSART_CB

/* Without debug information of their own, these leave the user's line in a sanitizer's report and
   in the debugger. */
#ifdef __MUSACC__
#define MUSAPORT_CPU_ANYWHERE __host__ __device__ inline __attribute__((nodebug))
#define MUSAPORT_CPU_DEVICE static __device__ inline __attribute__((always_inline, nodebug))
#else
#define MUSAPORT_CPU_ANYWHERE inline
#endif

#ifdef __cplusplus
#define MUSAPORT_CPU_DEFAULT(value) = value
#else
#define MUSAPORT_CPU_DEFAULT(value)
#endif

#endif
