/* Generated from rules/ by generate-shim. Do not edit. */
#pragma GCC system_header
#include <musaport/before_cuda.h>
#if __has_include_next(<crt/device_fp128_functions.h>)
#include_next <crt/device_fp128_functions.h>
#else
#error "<crt/device_fp128_functions.h> needs CUDA's <crt/device_fp128_functions.h>, which this toolkit lacks"
#endif
#include <musaport/after_cuda.h>
