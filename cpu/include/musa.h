/* Of the driver API, the CPU model has only the version. */
#ifndef MUSA_VERSION
#define MUSA_VERSION 50200
#include <musaport_cpu/lacking_driver.h>
#include <stdint.h>
#include <stdlib.h>
#endif
