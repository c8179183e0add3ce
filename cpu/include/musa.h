/* Of the driver API, the CPU model has only the version. */
#ifndef MUSA_VERSION
#include <musaport/sdk_version.h>
#define MUSA_VERSION MUSAPORT_SDK_NUMBER
#include <musaport_cpu/lacking_driver.h>
#include <stdint.h>
#include <stdlib.h>
#endif
