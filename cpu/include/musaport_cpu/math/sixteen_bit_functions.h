// The functions that half and bf16 share, read after sixteen_bit_types.h with the same macros, and:
//   MUSAPORT_CPU_HAS_OPERATORS, MUSAPORT_CPU_HAS_PAIR_OPERATORS
// Each computes in double, which has enough digits that the second rounding changes nothing.

// clang-format off
#define MUSAPORT_CPU_ROUND musaport::cpu::MUSAPORT_CPU_NAME(roundTo_, )
#define MUSAPORT_CPU_VALUE(number) static_cast<double>(musaport::cpu::valueOf(number))

// Conversions.
#define MUSAPORT_CPU_FROM(r, mode, name, T) \
  MUSAPORT_CPU_ANYWHERE MUSAPORT_CPU_ONE MUSAPORT_CPU_NAME(__##name##2, _##r)(T x) { \
    return MUSAPORT_CPU_ROUND(musaport::cpu::widen(x), mode); \
  }
#define MUSAPORT_CPU_TO(r, mode, name, T) \
  MUSAPORT_CPU_ANYWHERE T MUSAPORT_CPU_NAME(__, 2##name##_##r)(MUSAPORT_CPU_ONE a) { \
    return musaport::cpu::toInteger<T>(musaport::cpu::valueOf(a), mode); \
  }
#define MUSAPORT_CPU_INTEGERS(name, T) \
  MUSAPORT_CPU_IN_EACH_MODE(MUSAPORT_CPU_FROM, name, T) MUSAPORT_CPU_IN_EACH_MODE(MUSAPORT_CPU_TO, name, T)
MUSAPORT_CPU_IN_EACH_MODE(MUSAPORT_CPU_FROM, float, float)
MUSAPORT_CPU_INTEGERS(short, short) MUSAPORT_CPU_INTEGERS(ushort, unsigned short)
MUSAPORT_CPU_INTEGERS(int, int) MUSAPORT_CPU_INTEGERS(uint, unsigned)
MUSAPORT_CPU_INTEGERS(ll, long long) MUSAPORT_CPU_INTEGERS(ull, unsigned long long)
MUSAPORT_CPU_TO(rz, musaRoundZero, char, signed char) MUSAPORT_CPU_TO(rz, musaRoundZero, uchar, unsigned char)

MUSAPORT_CPU_ANYWHERE MUSAPORT_CPU_ONE MUSAPORT_CPU_NAME(__double2, )(double x) { return MUSAPORT_CPU_ROUND(x); }
MUSAPORT_CPU_ANYWHERE MUSAPORT_CPU_ONE MUSAPORT_CPU_NAME(__float2, )(float x) { return MUSAPORT_CPU_ROUND(static_cast<double>(x)); }
MUSAPORT_CPU_ANYWHERE MUSAPORT_CPU_TWO MUSAPORT_CPU_NAME(__floats2, 2_rn)(float x, float y) {
  return {MUSAPORT_CPU_NAME(__float2, )(x), MUSAPORT_CPU_NAME(__float2, )(y)};
}
MUSAPORT_CPU_ANYWHERE MUSAPORT_CPU_TWO MUSAPORT_CPU_NAME(__float2, 2_rn)(float x) { return MUSAPORT_CPU_NAME(__floats2, 2_rn)(x, x); }
MUSAPORT_CPU_ANYWHERE MUSAPORT_CPU_TWO MUSAPORT_CPU_NAME(__float22, 2_rn)(float2 v) { return MUSAPORT_CPU_NAME(__floats2, 2_rn)(v.x, v.y); }
MUSAPORT_CPU_ANYWHERE MUSAPORT_CPU_TYPE(4) MUSAPORT_CPU_NAME(__float42, 4_rn)(float4 v) {
  return {MUSAPORT_CPU_NAME(__float2, )(v.x), MUSAPORT_CPU_NAME(__float2, )(v.y),
          MUSAPORT_CPU_NAME(__float2, )(v.z), MUSAPORT_CPU_NAME(__float2, )(v.w)};
}
MUSAPORT_CPU_ANYWHERE float MUSAPORT_CPU_NAME(__, 2float)(MUSAPORT_CPU_ONE a) { return musaport::cpu::valueOf(a); }
MUSAPORT_CPU_ANYWHERE float __low2float(MUSAPORT_CPU_TWO a) { return musaport::cpu::valueOf(a.x); }
MUSAPORT_CPU_ANYWHERE float __high2float(MUSAPORT_CPU_TWO a) { return musaport::cpu::valueOf(a.y); }
MUSAPORT_CPU_ANYWHERE float2 MUSAPORT_CPU_NAME(__, 22float2)(MUSAPORT_CPU_TWO a) { return {__low2float(a), __high2float(a)}; }
MUSAPORT_CPU_ANYWHERE float4 MUSAPORT_CPU_NAME(__, 42float4)(MUSAPORT_CPU_TYPE(4) a) {
  return {musaport::cpu::valueOf(a.x), musaport::cpu::valueOf(a.y), musaport::cpu::valueOf(a.z), musaport::cpu::valueOf(a.w)};
}

// Moving bits and lanes.
MUSAPORT_CPU_ANYWHERE short MUSAPORT_CPU_NAME(__, _as_short)(MUSAPORT_CPU_ONE a) { return musaport::cpu::bitCast<short>(a); }
MUSAPORT_CPU_ANYWHERE unsigned short MUSAPORT_CPU_NAME(__, _as_ushort)(MUSAPORT_CPU_ONE a) { return musaport::cpu::bitCast<unsigned short>(a); }
MUSAPORT_CPU_ANYWHERE MUSAPORT_CPU_ONE MUSAPORT_CPU_NAME(__short_as_, )(short bits) { return musaport::cpu::bitCast<MUSAPORT_CPU_ONE>(bits); }
MUSAPORT_CPU_ANYWHERE MUSAPORT_CPU_ONE MUSAPORT_CPU_NAME(__ushort_as_, )(unsigned short bits) { return MUSAPORT_CPU_RAW{bits}; }
MUSAPORT_CPU_ANYWHERE MUSAPORT_CPU_ONE MUSAPORT_CPU_NAME(__low2, )(MUSAPORT_CPU_TWO a) { return a.x; }
MUSAPORT_CPU_ANYWHERE MUSAPORT_CPU_ONE MUSAPORT_CPU_NAME(__high2, )(MUSAPORT_CPU_TWO a) { return a.y; }
MUSAPORT_CPU_ANYWHERE MUSAPORT_CPU_TWO MUSAPORT_CPU_NAME(__low2, 2)(MUSAPORT_CPU_TWO a) { return {a.x, a.x}; }
MUSAPORT_CPU_ANYWHERE MUSAPORT_CPU_TWO MUSAPORT_CPU_NAME(__high2, 2)(MUSAPORT_CPU_TWO a) { return {a.y, a.y}; }
MUSAPORT_CPU_ANYWHERE MUSAPORT_CPU_TWO MUSAPORT_CPU_NAME(__lows2, 2)(MUSAPORT_CPU_TWO a, MUSAPORT_CPU_TWO b) { return {a.x, b.x}; }
MUSAPORT_CPU_ANYWHERE MUSAPORT_CPU_TWO MUSAPORT_CPU_NAME(__highs2, 2)(MUSAPORT_CPU_TWO a, MUSAPORT_CPU_TWO b) { return {a.y, b.y}; }
MUSAPORT_CPU_ANYWHERE MUSAPORT_CPU_TWO MUSAPORT_CPU_NAME(__halves2, 2)(MUSAPORT_CPU_ONE a, MUSAPORT_CPU_ONE b) { return {a, b}; }
MUSAPORT_CPU_ANYWHERE MUSAPORT_CPU_TWO MUSAPORT_CPU_NAME(make_, 2)(MUSAPORT_CPU_ONE a, MUSAPORT_CPU_ONE b) { return {a, b}; }
MUSAPORT_CPU_ANYWHERE MUSAPORT_CPU_TWO __lowhigh2highlow(MUSAPORT_CPU_TWO a) { return {a.y, a.x}; }

// Arithmetic. In `value`, x, y and z are the operands as doubles.
#define MUSAPORT_CPU_UNARY(where, name, pair, value) \
  where MUSAPORT_CPU_ONE name(MUSAPORT_CPU_ONE a) { const double x = MUSAPORT_CPU_VALUE(a); return MUSAPORT_CPU_ROUND(value); } \
  where MUSAPORT_CPU_TWO pair(MUSAPORT_CPU_TWO a) { return {name(a.x), name(a.y)}; }
#define MUSAPORT_CPU_BINARY(name, pair, value) \
  MUSAPORT_CPU_ANYWHERE MUSAPORT_CPU_ONE name(MUSAPORT_CPU_ONE a, MUSAPORT_CPU_ONE b) { \
    const double x = MUSAPORT_CPU_VALUE(a), y = MUSAPORT_CPU_VALUE(b); \
    return MUSAPORT_CPU_ROUND(value); \
  } \
  MUSAPORT_CPU_ANYWHERE MUSAPORT_CPU_TWO pair(MUSAPORT_CPU_TWO a, MUSAPORT_CPU_TWO b) { return {name(a.x, b.x), name(a.y, b.y)}; }
#define MUSAPORT_CPU_CLAMPED(value) ((value) > 1 ? 1 : (value) > 0 ? (value) : 0)
#define MUSAPORT_CPU_OPERATION(name, op) \
  MUSAPORT_CPU_BINARY(__h##name, __h##name##2, x op y) \
  MUSAPORT_CPU_BINARY(__h##name##_rn, __h##name##2_rn, x op y) \
  MUSAPORT_CPU_BINARY(__h##name##_sat, __h##name##2_sat, MUSAPORT_CPU_CLAMPED(x op y))
#define MUSAPORT_CPU_EXTREME(name, pick) \
  MUSAPORT_CPU_BINARY(__h##name, __h##name##2, musaport::cpu::pick(x, y)) \
  MUSAPORT_CPU_BINARY(__h##name##_nan, __h##name##2_nan, __builtin_isunordered(x, y) ? x + y : musaport::cpu::pick(x, y))
MUSAPORT_CPU_OPERATION(add, +) MUSAPORT_CPU_OPERATION(sub, -) MUSAPORT_CPU_OPERATION(mul, *)
MUSAPORT_CPU_BINARY(__hdiv, __h2div, x / y)
MUSAPORT_CPU_EXTREME(max, greater) MUSAPORT_CPU_EXTREME(min, lesser)
MUSAPORT_CPU_UNARY(MUSAPORT_CPU_ANYWHERE, __habs, __habs2, __builtin_fabs(x))
MUSAPORT_CPU_UNARY(MUSAPORT_CPU_ANYWHERE, __hneg, __hneg2, -x)

// Comparisons. Those with a `u` hold where an operand is NaN, and the others do not.
#define MUSAPORT_CPU_COMPARISON(name, holds) \
  MUSAPORT_CPU_ANYWHERE bool __h##name(MUSAPORT_CPU_ONE a, MUSAPORT_CPU_ONE b) { \
    const float x = musaport::cpu::valueOf(a), y = musaport::cpu::valueOf(b); \
    return holds; \
  } \
  MUSAPORT_CPU_ANYWHERE bool __hb##name##2(MUSAPORT_CPU_TWO a, MUSAPORT_CPU_TWO b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); } \
  MUSAPORT_CPU_ANYWHERE MUSAPORT_CPU_TWO __h##name##2(MUSAPORT_CPU_TWO a, MUSAPORT_CPU_TWO b) { \
    return {MUSAPORT_CPU_ROUND(__h##name(a.x, b.x)), MUSAPORT_CPU_ROUND(__h##name(a.y, b.y))}; \
  }
#define MUSAPORT_CPU_MASK(name) \
  MUSAPORT_CPU_ANYWHERE unsigned __h##name##2_mask(MUSAPORT_CPU_TWO a, MUSAPORT_CPU_TWO b) { \
    return (__h##name(a.x, b.x) ? 0xFFFFU : 0) | (__h##name(a.y, b.y) ? 0xFFFF0000U : 0); \
  }
#define MUSAPORT_CPU_ORDER(name, holds) \
  MUSAPORT_CPU_COMPARISON(name, holds) MUSAPORT_CPU_COMPARISON(name##u, __builtin_isunordered(x, y) || (holds))
#define MUSAPORT_CPU_ORDER_AND_MASKS(name, holds) MUSAPORT_CPU_ORDER(name, holds) MUSAPORT_CPU_MASK(name) MUSAPORT_CPU_MASK(name##u)
MUSAPORT_CPU_ORDER(eq, x <= y && x >= y) MUSAPORT_CPU_ORDER_AND_MASKS(ne, x < y || x > y)
MUSAPORT_CPU_ORDER_AND_MASKS(lt, x < y) MUSAPORT_CPU_ORDER_AND_MASKS(le, x <= y)
MUSAPORT_CPU_ORDER_AND_MASKS(gt, x > y) MUSAPORT_CPU_ORDER_AND_MASKS(ge, x >= y)
MUSAPORT_CPU_ANYWHERE bool __hisnan(MUSAPORT_CPU_ONE a) { return __hneu(a, a); }
MUSAPORT_CPU_ANYWHERE MUSAPORT_CPU_TWO __hisnan2(MUSAPORT_CPU_TWO a) { return __hneu2(a, a); }
MUSAPORT_CPU_ANYWHERE int __hisinf(MUSAPORT_CPU_ONE a) { return __builtin_isinf_sign(musaport::cpu::valueOf(a)); }

#define MUSAPORT_CPU_OPERATOR(T, op, function) \
  MUSAPORT_CPU_ANYWHERE T operator op(const T &a, const T &b) { return function(a, b); } \
  MUSAPORT_CPU_ANYWHERE T &operator op##=(T &a, const T &b) { return a = function(a, b); }
#define MUSAPORT_CPU_STEP(T, op, change, one) \
  MUSAPORT_CPU_ANYWHERE T &operator op(T &a) { return a change one; } \
  MUSAPORT_CPU_ANYWHERE T operator op(T &a, int) { const T old = a; a change one; return old; }
#define MUSAPORT_CPU_RELATION(T, op, function) \
  MUSAPORT_CPU_ANYWHERE bool operator op(const T &a, const T &b) { return function(a, b); }
// `two` and `b` are what the names of the functions for pairs add.
#define MUSAPORT_CPU_OPERATORS(T, two, b, one) \
  MUSAPORT_CPU_OPERATOR(T, +, __hadd##two) MUSAPORT_CPU_OPERATOR(T, -, __hsub##two) \
  MUSAPORT_CPU_OPERATOR(T, *, __hmul##two) MUSAPORT_CPU_OPERATOR(T, /, __h##two##div) \
  MUSAPORT_CPU_STEP(T, ++, +=, one) MUSAPORT_CPU_STEP(T, --, -=, one) \
  MUSAPORT_CPU_RELATION(T, ==, __h##b##eq##two) MUSAPORT_CPU_RELATION(T, !=, __h##b##neu##two) \
  MUSAPORT_CPU_RELATION(T, <, __h##b##lt##two) MUSAPORT_CPU_RELATION(T, <=, __h##b##le##two) \
  MUSAPORT_CPU_RELATION(T, >, __h##b##gt##two) MUSAPORT_CPU_RELATION(T, >=, __h##b##ge##two) \
  MUSAPORT_CPU_ANYWHERE T operator+(const T &a) { return a; } \
  MUSAPORT_CPU_ANYWHERE T operator-(const T &a) { return __hneg##two(a); }
#if MUSAPORT_CPU_HAS_OPERATORS
MUSAPORT_CPU_OPERATORS(MUSAPORT_CPU_ONE, , , MUSAPORT_CPU_ROUND(1))
#endif
#if MUSAPORT_CPU_HAS_PAIR_OPERATORS
MUSAPORT_CPU_OPERATORS(MUSAPORT_CPU_TWO, 2, b, MUSAPORT_CPU_NAME(__float2, 2_rn)(1))
#endif

#ifdef __MUSACC__
#define MUSAPORT_CPU_FUSED(suffix, value) \
  MUSAPORT_CPU_DEVICE MUSAPORT_CPU_ONE __hfma##suffix(MUSAPORT_CPU_ONE a, MUSAPORT_CPU_ONE b, MUSAPORT_CPU_ONE c) { \
    const double x = musaport::cpu::sumRoundedToOdd(MUSAPORT_CPU_VALUE(a) * MUSAPORT_CPU_VALUE(b), MUSAPORT_CPU_VALUE(c)); \
    return MUSAPORT_CPU_ROUND(value); \
  } \
  MUSAPORT_CPU_DEVICE MUSAPORT_CPU_TWO __hfma2##suffix(MUSAPORT_CPU_TWO a, MUSAPORT_CPU_TWO b, MUSAPORT_CPU_TWO c) { \
    return {__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)}; \
  }
MUSAPORT_CPU_FUSED(, x) MUSAPORT_CPU_FUSED(_sat, MUSAPORT_CPU_CLAMPED(x))
MUSAPORT_CPU_DEVICE MUSAPORT_CPU_TWO __hcmadd(MUSAPORT_CPU_TWO a, MUSAPORT_CPU_TWO b, MUSAPORT_CPU_TWO c) {
  return __hfma2({__hneg(a.y), a.y}, __lowhigh2highlow(b), __hfma2({a.x, a.x}, b, c));
}

#define MUSAPORT_CPU_FUNCTION(name, value) MUSAPORT_CPU_UNARY(MUSAPORT_CPU_DEVICE, h##name, h2##name, value)
MUSAPORT_CPU_FUNCTION(ceil, ceil(x)) MUSAPORT_CPU_FUNCTION(floor, floor(x))
MUSAPORT_CPU_FUNCTION(rint, rint(x)) MUSAPORT_CPU_FUNCTION(trunc, trunc(x))
MUSAPORT_CPU_FUNCTION(sin, sin(x)) MUSAPORT_CPU_FUNCTION(cos, cos(x))
MUSAPORT_CPU_FUNCTION(exp, exp(x)) MUSAPORT_CPU_FUNCTION(exp2, exp2(x)) MUSAPORT_CPU_FUNCTION(exp10, exp10(x))
MUSAPORT_CPU_FUNCTION(log, log(x)) MUSAPORT_CPU_FUNCTION(log2, log2(x)) MUSAPORT_CPU_FUNCTION(log10, log10(x))
MUSAPORT_CPU_FUNCTION(rcp, 1 / x) MUSAPORT_CPU_FUNCTION(sqrt, sqrt(x)) MUSAPORT_CPU_FUNCTION(rsqrt, 1 / sqrt(x))
MUSAPORT_CPU_DEVICE MUSAPORT_CPU_ONE htanh(MUSAPORT_CPU_ONE a) { return MUSAPORT_CPU_ROUND(tanh(MUSAPORT_CPU_VALUE(a))); }
MUSAPORT_CPU_DEVICE MUSAPORT_CPU_ONE htanh_approx(MUSAPORT_CPU_ONE a) { return htanh(a); }

MUSAPORT_CPU_SHUFFLES(MUSAPORT_CPU_ONE) MUSAPORT_CPU_SHUFFLES(MUSAPORT_CPU_TWO)
MUSAPORT_CPU_HINTED_ACCESSES(MUSAPORT_CPU_ONE) MUSAPORT_CPU_HINTED_ACCESSES(MUSAPORT_CPU_TWO)
#define MUSAPORT_CPU_ATOMIC_ADD(T, Bits, add) \
  MUSAPORT_CPU_DEVICE T atomicAdd(T *address, T value) { \
    return musaport::cpu::bitCast<T>(musaport::cpu::changeAtomically(reinterpret_cast<Bits *>(address), [=](Bits old) { \
      return musaport::cpu::bitCast<Bits>(add(musaport::cpu::bitCast<T>(old), value)); \
    })); \
  }
MUSAPORT_CPU_ATOMIC_ADD(MUSAPORT_CPU_ONE, unsigned short, __hadd) MUSAPORT_CPU_ATOMIC_ADD(MUSAPORT_CPU_TWO, unsigned, __hadd2)
#endif
// clang-format on

#undef MUSAPORT_CPU_FROM
#undef MUSAPORT_CPU_TO
#undef MUSAPORT_CPU_INTEGERS
