#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__

#include <vector_types.h>

/* clang-format off */
#define MUSAPORT_CPU_MAKERS(name, T) \
  static MUSAPORT_CPU_ANYWHERE name##1 make_##name##1(T x) { name##1 v = {x}; return v; } \
  static MUSAPORT_CPU_ANYWHERE name##2 make_##name##2(T x, T y) { name##2 v = {x, y}; return v; } \
  static MUSAPORT_CPU_ANYWHERE name##3 make_##name##3(T x, T y, T z) { name##3 v = {x, y, z}; return v; } \
  static MUSAPORT_CPU_ANYWHERE name##4 make_##name##4(T x, T y, T z, T w) { name##4 v = {x, y, z, w}; return v; }
MUSAPORT_CPU_VECTOR_ELEMENTS(MUSAPORT_CPU_MAKERS)
#undef MUSAPORT_CPU_MAKERS
/* clang-format on */

#endif
