/* What MUSA has and CUDA lacks. Read after each MUSA header, and keyed on what CUDA has declared by
   then, since its headers bring each other in.

   The functions are templates, so that a program's own definition of one takes precedence. */
#ifdef __cplusplus
extern "C++" {

#ifdef __CUDACC__
#include <musaport/extras/builtins.h>
#endif
#ifdef __CUDA_FP16_H__
#include <musaport/extras/half4.h>
#endif
#ifdef __CUDA_BF16_H__
#include <musaport/extras/bfloat164.h>
#include <musaport/extras/bfloat16_fma.h>
#endif
#ifdef __CUDA_FP8_H__
#include <musaport/extras/fp8x4.h>
#endif
}
#endif

#if defined(__CUDA_RUNTIME_API_H__) && CUDART_VERSION >= 13000
#include <musaport/extras/device_properties.h>
#endif

#if defined(CUBLAS_API_H_) && !defined(mublas_int)
#define mublas_int int
#ifndef mublasStatus
#define mublasStatus cublasStatus_t
#endif
#endif

#include <musaport/extras/unavailable.h>
