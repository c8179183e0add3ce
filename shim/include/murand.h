/* Generated from rules/ by generate-shim. Do not edit. */
#include <musaport/before_cuda.h>
#if __has_include(<curand.h>)
#include <curand.h>
#else
#error "<murand.h> needs CUDA's <curand.h>, which this toolkit lacks"
#endif
#include <musaport/after_cuda.h>
#include <musaport/extras.h>
