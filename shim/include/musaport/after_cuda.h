/* Read after each CUDA header, so that a MUSA macro is defined exactly when its CUDA twin is. */

#if defined(CUDART_VERSION) && !defined(MUSART_VERSION)
#define MUSART_VERSION MUSAPORT_SDK_VERSION
#endif
#if defined(CUDA_VERSION) && !defined(MUSA_VERSION)
#define MUSA_VERSION MUSAPORT_SDK_VERSION
#endif

#include <musaport/generated/macros.h>
