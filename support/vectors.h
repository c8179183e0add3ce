// From musaport: the vector types that PTX's vector operands become.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_VECTORS_H)
#define MUSAPORT_SUPPORT_VECTORS_H

#include "bits.h"

#include "enter.h"
#ifdef __MUSACC__

namespace musaport {

template <typename T>
MUSAPORT_INLINE float2 f32x2(T bits) {
  return musaport::as<float2>(bits);
}

template <typename Vector>
MUSAPORT_INLINE auto x(Vector vector) -> decltype(vector.x) {
  return vector.x;
}
template <typename Vector>
MUSAPORT_INLINE auto y(Vector vector) -> decltype(vector.y) {
  return vector.y;
}
template <typename Vector>
MUSAPORT_INLINE auto z(Vector vector) -> decltype(vector.z) {
  return vector.z;
}
template <typename Vector>
MUSAPORT_INLINE auto w(Vector vector) -> decltype(vector.w) {
  return vector.w;
}

} // namespace musaport

#endif

MUSAPORT_TYPE(f32x2, float2)
MUSAPORT_EXPORT(f32x2)
MUSAPORT_EXPORT(x)
MUSAPORT_EXPORT(y)
MUSAPORT_EXPORT(z)
MUSAPORT_EXPORT(w)
MUSAPORT_VECTOR(char2)
MUSAPORT_VECTOR(char4)
MUSAPORT_VECTOR(uchar2)
MUSAPORT_VECTOR(uchar4)
MUSAPORT_VECTOR(short2)
MUSAPORT_VECTOR(short4)
MUSAPORT_VECTOR(ushort2)
MUSAPORT_VECTOR(ushort4)
MUSAPORT_VECTOR(int2)
MUSAPORT_VECTOR(int4)
MUSAPORT_VECTOR(uint2)
MUSAPORT_VECTOR(uint4)
MUSAPORT_VECTOR(longlong2)
MUSAPORT_VECTOR(ulonglong2)
MUSAPORT_VECTOR(float2)
MUSAPORT_VECTOR(float4)
MUSAPORT_VECTOR(double2)

#include "leave.h"
#endif
