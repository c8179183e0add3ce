/* Generated from rules/ by generate-shim. Do not edit. */
#include <musaport/before_cuda.h>
#if __has_include(<cuda_fp8.h>)
#include <cuda_fp8.h>
#else
#error "<musa_fp8.h> needs CUDA's <cuda_fp8.h>, which this toolkit lacks"
#endif
#include <musaport/after_cuda.h>
#include <musaport/extras.h>
