/* Generated from rules/ by generate-shim. Do not edit. */
#include <musaport/before_cuda.h>
#if __has_include(<cusolverDn.h>)
#include <cusolverDn.h>
#else
#error "<musolverDn.h> needs CUDA's <cusolverDn.h>, which this toolkit lacks"
#endif
#include <musaport/after_cuda.h>
#include <musaport/extras.h>
