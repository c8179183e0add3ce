// min and max, for the host too. A signed operand beside an unsigned one is taken as unsigned.
#pragma once

#include <musaport_cpu/math/formats.h>

namespace musaport::cpu {
template <typename Integer>
MUSAPORT_CPU_ANYWHERE Integer pick(Integer a, Integer b, bool wantsGreater) {
  return (a < b) == wantsGreater ? b : a;
}
} // namespace musaport::cpu

// clang-format off
#define MUSAPORT_CPU_EXTREMES(prefix, Result, A, B) \
  static MUSAPORT_CPU_ANYWHERE Result prefix##min(A a, B b) { return musaport::cpu::pick<Result>(a, b, false); } \
  static MUSAPORT_CPU_ANYWHERE Result prefix##max(A a, B b) { return musaport::cpu::pick<Result>(a, b, true); }
#define MUSAPORT_CPU_INTEGER_EXTREMES(T) \
  MUSAPORT_CPU_EXTREMES(, T, T, T) MUSAPORT_CPU_EXTREMES(, unsigned T, unsigned T, unsigned T) \
  MUSAPORT_CPU_EXTREMES(, unsigned T, T, unsigned T) MUSAPORT_CPU_EXTREMES(, unsigned T, unsigned T, T)
#define MUSAPORT_CPU_FLOAT_EXTREMES(Result, A, B) \
  static MUSAPORT_CPU_ANYWHERE Result min(A a, B b) { return musaport::cpu::lesser<Result>(a, b); } \
  static MUSAPORT_CPU_ANYWHERE Result max(A a, B b) { return musaport::cpu::greater<Result>(a, b); }

MUSAPORT_CPU_INTEGER_EXTREMES(int)
MUSAPORT_CPU_INTEGER_EXTREMES(long)
MUSAPORT_CPU_INTEGER_EXTREMES(long long)
MUSAPORT_CPU_EXTREMES(u, unsigned, unsigned, unsigned)
MUSAPORT_CPU_EXTREMES(ll, long long, long long, long long)
MUSAPORT_CPU_EXTREMES(ull, unsigned long long, unsigned long long, unsigned long long)
MUSAPORT_CPU_FLOAT_EXTREMES(float, float, float)
MUSAPORT_CPU_FLOAT_EXTREMES(double, double, double)
MUSAPORT_CPU_FLOAT_EXTREMES(double, float, double)
MUSAPORT_CPU_FLOAT_EXTREMES(double, double, float)
// clang-format on

#undef MUSAPORT_CPU_FLOAT_EXTREMES
#undef MUSAPORT_CPU_INTEGER_EXTREMES
#undef MUSAPORT_CPU_EXTREMES
