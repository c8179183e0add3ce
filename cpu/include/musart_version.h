#ifndef MUSART_VERSION
#include <musaport/sdk_version.h>
#define MUSART_VERSION MUSAPORT_SDK_NUMBER
#endif
