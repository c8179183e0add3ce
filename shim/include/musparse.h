/* Generated from rules/ by generate-shim. Do not edit. */
#include <musaport/before_cuda.h>
#if __has_include(<cusparse.h>)
#include <cusparse.h>
#else
#error "<musparse.h> needs CUDA's <cusparse.h>, which this toolkit lacks"
#endif
#include <musaport/after_cuda.h>
#include <musaport/extras.h>
