// Quad precision. Clang has no __float128 in a device pass, so this is the shim's software type.
#pragma once

#ifdef __MUSACC__
#define MUSAPORT_SOFTWARE_FP128 1
#define MUSAPORT_FP128_NAME(name) __mt_fp128_##name
#include <musaport/fp128/device_functions.h>
#endif
