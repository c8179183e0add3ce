// Atomic operations. Each scope gets the widest, which is the host's.
#pragma once

namespace musaport::cpu {

/// Replaces a value with what `change` makes of it, and gives the old one.
template <typename T, typename Change>
MUSAPORT_CPU_DEVICE T changeAtomically(T *address, Change change) {
  T old = *address;
  for (T next = change(old);
       !__atomic_compare_exchange(address, &old, &next, false, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED);)
    next = change(old);
  return old;
}

} // namespace musaport::cpu

// clang-format off
#define MUSAPORT_CPU_IN_EACH_SCOPE(name, T, parameters, ...) \
  MUSAPORT_CPU_DEVICE T name parameters { __VA_ARGS__ } \
  MUSAPORT_CPU_DEVICE T name##_block parameters { __VA_ARGS__ } \
  MUSAPORT_CPU_DEVICE T name##_system parameters { __VA_ARGS__ }
#define MUSAPORT_CPU_FETCH(name, operation, T) \
  MUSAPORT_CPU_IN_EACH_SCOPE(name, T, (T *address, T value), \
    return __atomic_fetch_##operation(address, value, __ATOMIC_SEQ_CST);)
#define MUSAPORT_CPU_EXCHANGE(T) \
  MUSAPORT_CPU_IN_EACH_SCOPE(atomicExch, T, (T *address, T value), \
    T old; __atomic_exchange(address, &value, &old, __ATOMIC_SEQ_CST); return old;)
#define MUSAPORT_CPU_COMPARE(T) \
  MUSAPORT_CPU_IN_EACH_SCOPE(atomicCAS, T, (T *address, T expected, T value), \
    __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); \
    return expected;)
#define MUSAPORT_CPU_COUNT(name, next) \
  MUSAPORT_CPU_IN_EACH_SCOPE(name, unsigned, (unsigned *address, unsigned limit), \
    return musaport::cpu::changeAtomically(address, [=](unsigned old) { return next; });)
#define MUSAPORT_CPU_ORDER_AND_BITS(T) \
  MUSAPORT_CPU_FETCH(atomicMin, min, T) MUSAPORT_CPU_FETCH(atomicMax, max, T) \
  MUSAPORT_CPU_FETCH(atomicAnd, and, T) MUSAPORT_CPU_FETCH(atomicOr, or, T) \
  MUSAPORT_CPU_FETCH(atomicXor, xor, T)
#define MUSAPORT_CPU_INTEGER(T) \
  MUSAPORT_CPU_FETCH(atomicAdd, add, T) MUSAPORT_CPU_EXCHANGE(T) MUSAPORT_CPU_COMPARE(T) \
  MUSAPORT_CPU_ORDER_AND_BITS(T)

MUSAPORT_CPU_INTEGER(int)
MUSAPORT_CPU_INTEGER(unsigned)
MUSAPORT_CPU_INTEGER(unsigned long long)
MUSAPORT_CPU_ORDER_AND_BITS(long long)
MUSAPORT_CPU_FETCH(atomicSub, sub, int)
MUSAPORT_CPU_FETCH(atomicSub, sub, unsigned)
MUSAPORT_CPU_FETCH(atomicAdd, add, float)
MUSAPORT_CPU_FETCH(atomicAdd, add, double)
MUSAPORT_CPU_EXCHANGE(float)
MUSAPORT_CPU_COMPARE(unsigned short)
MUSAPORT_CPU_COUNT(atomicInc, old >= limit ? 0 : old + 1)
MUSAPORT_CPU_COUNT(atomicDec, old == 0 || old > limit ? limit : old - 1)
// clang-format on

#undef MUSAPORT_CPU_INTEGER
#undef MUSAPORT_CPU_ORDER_AND_BITS
#undef MUSAPORT_CPU_COUNT
#undef MUSAPORT_CPU_COMPARE
#undef MUSAPORT_CPU_EXCHANGE
#undef MUSAPORT_CPU_FETCH
#undef MUSAPORT_CPU_IN_EACH_SCOPE
