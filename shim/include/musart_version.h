#include <musaport/before_cuda.h>
#ifndef MUSART_VERSION
#define MUSART_VERSION MUSAPORT_SDK_VERSION
#endif
