// From musaport: reads the toolkit's fp16 header without its typedefs half and half2, for a program
// that has types of those names.
#if defined(__MUSACC__) && !defined(MUSAPORT_SUPPORT_OWN_HALF_H)
#define MUSAPORT_SUPPORT_OWN_HALF_H

#include "enter.h"

#define half musaport_toolkit_half
#define half2 musaport_toolkit_half2
#include <musa_fp16.h>
#undef half
#undef half2

#include "leave.h"
#endif
