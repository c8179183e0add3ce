// Loads and stores with cache hints, and the 32-bit addresses of shared memory.
#pragma once

namespace musaport::cpu {

/// A load that bypasses the cache sees what other threads store, so a loop may wait on one.
template <typename T>
MUSAPORT_CPU_DEVICE T loadAfresh(const T *address) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  return *address;
}

} // namespace musaport::cpu

// clang-format off
#define MUSAPORT_CPU_HINTED_ACCESSES(T) \
  MUSAPORT_CPU_DEVICE T __ldg(const T *address) { return *address; } \
  MUSAPORT_CPU_DEVICE T __ldca(const T *address) { return *address; } \
  MUSAPORT_CPU_DEVICE T __ldcs(const T *address) { return *address; } \
  MUSAPORT_CPU_DEVICE T __ldcg(const T *address) { return musaport::cpu::loadAfresh(address); } \
  MUSAPORT_CPU_DEVICE T __ldcv(const T *address) { return musaport::cpu::loadAfresh(address); } \
  MUSAPORT_CPU_DEVICE void __stwb(T *address, T value) { *address = value; } \
  MUSAPORT_CPU_DEVICE void __stcg(T *address, T value) { *address = value; } \
  MUSAPORT_CPU_DEVICE void __stcs(T *address, T value) { *address = value; } \
  MUSAPORT_CPU_DEVICE void __stwt(T *address, T value) { *address = value; }

#define MUSAPORT_CPU_HINTED_TYPES(X) \
  X(char) X(signed char) X(short) X(int) X(long) X(long long) X(float) X(double) \
  X(unsigned char) X(unsigned short) X(unsigned) X(unsigned long) X(unsigned long long) \
  X(char2) X(char4) X(short2) X(short4) X(int2) X(int4) X(longlong2) X(float2) X(float4) X(double2) \
  X(uchar2) X(uchar4) X(ushort2) X(ushort4) X(uint2) X(uint4) X(ulonglong2)
MUSAPORT_CPU_HINTED_TYPES(MUSAPORT_CPU_HINTED_ACCESSES)
#undef MUSAPORT_CPU_HINTED_TYPES
// clang-format on

MUSAPORT_CPU_DEVICE size_t __cvta_generic_to_shared(const void *pointer) {
  return reinterpret_cast<size_t>(pointer) - reinterpret_cast<size_t>(musaportSharedArena());
}
MUSAPORT_CPU_DEVICE void *__cvta_shared_to_generic(size_t address) {
  return musaportSharedArena() + static_cast<unsigned>(address);
}
MUSAPORT_CPU_DEVICE size_t __cvta_generic_to_global(const void *pointer) {
  return reinterpret_cast<size_t>(pointer);
}
MUSAPORT_CPU_DEVICE void *__cvta_global_to_generic(size_t address) {
  return reinterpret_cast<void *>(address);
}
MUSAPORT_CPU_DEVICE unsigned __isShared(const void *pointer) {
  return musaportIsShared(pointer);
}
