// From musaport: PTX's loads, stores, atomic operations and fences.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_MEMORY_ACCESS_H)
#define MUSAPORT_SUPPORT_MEMORY_ACCESS_H

#include "bits.h"

#include "enter.h"
#ifdef __MUSACC__

namespace musaport {

/// A T at `offset` bytes from an address, which may be a pointer or an integer.
template <typename T, typename Pointee>
MUSAPORT_INLINE T *at(Pointee *address, long long offset = 0) {
  return (T *)((char *)address + offset);
}
template <typename T>
MUSAPORT_INLINE T *at(unsigned long long address, long long offset = 0) {
  return (T *)((char *)address + offset);
}

/// The address `[base + bytes]`, of the same kind as `base`.
template <typename Pointee>
MUSAPORT_INLINE char *offset(Pointee *base, int bytes) {
  return (char *)base + bytes;
}
template <typename Integer>
MUSAPORT_INLINE typename Word<sizeof(Integer)>::Type offset(Integer base, int bytes) {
  return musaport::as<typename Word<sizeof(Integer)>::Type>(u64(base) + u64(bytes));
}

/// An address in shared memory, which may be held in 32 bits or in 64.
template <typename T>
MUSAPORT_INLINE unsigned long long unsigned_bits(T address) {
  return musaport::as<typename Word<sizeof(T)>::Type>(address);
}

/// PTX's mapa. A cluster has one block, so no other has shared memory to reach.
template <typename T>
MUSAPORT_DEVICE T address_in_block(T address, unsigned block) {
  if (block != 0)
    __trap();
  return address;
}

// Chunk<N>::Type moves N bytes in one access. PTX reads and writes memory whatever type C++ gave
// it, so the type may alias any other. A memcpy would do that too, but nvcc splits it into bytes.
template <int Size>
struct Chunk {
  typedef typename Word<Size>::Type __attribute__((may_alias)) Type;
};
template <>
struct Chunk<16> {
#ifdef __NVCC__
  struct __attribute__((may_alias, aligned(16))) Type {
    unsigned x, y, z, w;
  };
#else
  typedef unsigned __attribute__((vector_size(16), may_alias)) Type;
#endif
};

template <typename To, typename From>
MUSAPORT_DEVICE To same_bits(From value) {
  To result;
  __builtin_memcpy(&result, &value, sizeof result);
  return result;
}

template <typename T>
MUSAPORT_DEVICE T load(const T *address) {
  typedef typename Chunk<sizeof(T)>::Type Moved;
  return musaport::same_bits<T, Moved>(*reinterpret_cast<const Moved *>(address));
}
template <typename T, typename Value>
MUSAPORT_DEVICE void store(T *address, Value value) {
  typedef typename Chunk<sizeof(T)>::Type Moved;
  *reinterpret_cast<Moved *>(address) = musaport::same_bits<Moved, T>(value);
}

// Relaxed atomic accesses. PTX defines volatile ones as such; other compilers must be told.
template <int Size>
struct Relaxed {
  typedef typename Word<Size>::Type Type;
#ifdef __NVCC__
  static MUSAPORT_DEVICE Type load(const volatile Type *address) { return *address; }
  static MUSAPORT_DEVICE void store(volatile Type *address, Type value) { *address = value; }
#else
  static MUSAPORT_DEVICE Type load(const volatile Type *address) {
    return __atomic_load_n(address, __ATOMIC_RELAXED);
  }
  static MUSAPORT_DEVICE void store(volatile Type *address, Type value) {
    __atomic_store_n(address, value, __ATOMIC_RELAXED);
  }
#endif
};
template <>
struct Relaxed<16> {
  typedef Chunk<16>::Type Type;
#ifndef __NVCC__
  static MUSAPORT_DEVICE Type load(const volatile Type *address) { return *address; }
  static MUSAPORT_DEVICE void store(volatile Type *address, Type value) { *address = value; }
#elif __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
  // nvcc copies a volatile struct member by member.
  static MUSAPORT_DEVICE Type load(const Type *address) {
    Type value;
    __nv_atomic_load(const_cast<Type *>(address), &value, __NV_ATOMIC_RELAXED,
                     __NV_THREAD_SCOPE_SYSTEM);
    return value;
  }
  static MUSAPORT_DEVICE void store(Type *address, Type value) {
    __nv_atomic_store(address, &value, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_SYSTEM);
  }
#else
  static MUSAPORT_DEVICE Type load(const volatile Type *address) {
    return {address->x, address->y, address->z, address->w};
  }
  static MUSAPORT_DEVICE void store(volatile Type *address, Type value) {
    address->x = value.x, address->y = value.y, address->z = value.z, address->w = value.w;
  }
#endif
};

template <typename T>
MUSAPORT_DEVICE T atomic_load(const T *address) {
  typedef Relaxed<sizeof(T)> Access;
  return musaport::same_bits<T>(
      Access::load(reinterpret_cast<const typename Access::Type *>(address)));
}
template <typename T, typename Value>
MUSAPORT_DEVICE void atomic_store(T *address, Value value) {
  typedef Relaxed<sizeof(T)> Access;
  Access::store(reinterpret_cast<typename Access::Type *>(address),
                musaport::same_bits<typename Access::Type, T>(value));
}

} // namespace musaport

#endif

MUSAPORT_EXPORT_TYPED(at)
MUSAPORT_EXPORT(offset)
MUSAPORT_EXPORT(unsigned_bits)
MUSAPORT_EXPORT(address_in_block)
MUSAPORT_EXPORT(load)
MUSAPORT_EXPORT(store)
MUSAPORT_EXPORT(atomic_load)
MUSAPORT_EXPORT(atomic_store)

MUSAPORT_INTRINSIC(ldg)
MUSAPORT_INTRINSIC(ldca)
MUSAPORT_INTRINSIC(ldcg)
MUSAPORT_INTRINSIC(ldcs)
MUSAPORT_INTRINSIC(ldcv)
MUSAPORT_INTRINSIC(stwb)
MUSAPORT_INTRINSIC(stcg)
MUSAPORT_INTRINSIC(stcs)
MUSAPORT_INTRINSIC(stwt)
MUSAPORT_INTRINSIC(threadfence)
MUSAPORT_INTRINSIC(threadfence_block)
MUSAPORT_INTRINSIC(threadfence_system)
MUSAPORT_INTRINSIC(cvta_shared_to_generic)
MUSAPORT_INTRINSIC(cvta_generic_to_shared)

MUSAPORT_LIBRARY(atomicAdd)
MUSAPORT_LIBRARY(atomicAdd_system)
MUSAPORT_LIBRARY(atomicMin)
MUSAPORT_LIBRARY(atomicMin_system)
MUSAPORT_LIBRARY(atomicMax)
MUSAPORT_LIBRARY(atomicMax_system)
MUSAPORT_LIBRARY(atomicInc)
MUSAPORT_LIBRARY(atomicInc_system)
MUSAPORT_LIBRARY(atomicDec)
MUSAPORT_LIBRARY(atomicDec_system)
MUSAPORT_LIBRARY(atomicAnd)
MUSAPORT_LIBRARY(atomicAnd_system)
MUSAPORT_LIBRARY(atomicOr)
MUSAPORT_LIBRARY(atomicOr_system)
MUSAPORT_LIBRARY(atomicXor)
MUSAPORT_LIBRARY(atomicXor_system)
MUSAPORT_LIBRARY(atomicExch)
MUSAPORT_LIBRARY(atomicExch_system)
MUSAPORT_LIBRARY(atomicCAS)
MUSAPORT_LIBRARY(atomicCAS_system)

#include "leave.h"
#endif
