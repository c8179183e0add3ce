#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__

#include <musaport_cpu/attributes.h>

/* clang-format off */
#define MUSAPORT_CPU_VECTOR_ELEMENTS(X) \
  X(char, signed char) X(uchar, unsigned char) X(short, short) X(ushort, unsigned short) \
  X(int, int) X(uint, unsigned int) X(long, long) X(ulong, unsigned long) X(longlong, long long) \
  X(ulonglong, unsigned long long) X(float, float) X(double, double)

#define MUSAPORT_CPU_VECTORS(name, T) \
  typedef struct name##1 { T x; } name##1; \
  typedef struct __align__(2 * sizeof(T)) name##2 { T x, y; } name##2; \
  typedef struct name##3 { T x, y, z; } name##3; \
  typedef struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; } name##4;
MUSAPORT_CPU_VECTOR_ELEMENTS(MUSAPORT_CPU_VECTORS)
#undef MUSAPORT_CPU_VECTORS
/* clang-format on */

typedef struct dim3 {
  unsigned int x, y, z;
#ifdef __cplusplus
  __host__ __device__ constexpr dim3(unsigned int vx = 1, unsigned int vy = 1,
                                     unsigned int vz = 1) noexcept
      : x(vx), y(vy), z(vz) {}
  __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
} dim3;

#endif
