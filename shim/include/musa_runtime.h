/* Generated from rules/ by generate-shim. Do not edit. */
#include <musaport/before_cuda.h>
#if __has_include(<cuda_runtime.h>)
#include <cuda_runtime.h>
#else
#error "<musa_runtime.h> needs CUDA's <cuda_runtime.h>, which this toolkit lacks"
#endif
#include <musaport/after_cuda.h>
#include <musaport/extras.h>
