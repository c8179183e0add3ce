#ifndef __DEVICE_TYPES_H__
#define __DEVICE_TYPES_H__

#include <musaport_cpu/attributes.h>

enum musaRoundMode { musaRoundNearest, musaRoundZero, musaRoundPosInf, musaRoundMinInf };

#endif
