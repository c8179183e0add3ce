// The device functions that lowered PTX and polyfills call, for a host compiler, written from their
// descriptions. The 16-bit and smaller formats use the toolkit's own host code where it has any.
#pragma once

#include <musa_bf16.h>
#include <musa_fp16.h>
#include <musa_runtime.h>

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <math.h>
#include <type_traits>

#define __MUSACC__ 1
#define __MUSA_ARCH__ 310

using ull = unsigned long long;

inline uint3 threadIdx{}, blockIdx{};
inline dim3 blockDim{4, 2, 8}, gridDim{};
/// What the warp's lanes give to a vote.
inline unsigned warpPredicates = 0;

inline unsigned hostLane() {
  return (threadIdx.x + 4 * threadIdx.y + 8 * threadIdx.z) % 32;
}
/// Another lane's value differs from ours by laneStep for each lane between.
inline unsigned __shfl_sync(unsigned, unsigned v, int lane, int) {
  return v + (lane % 32 - hostLane()) * 0x9E3779B1;
}
inline unsigned __shfl_up_sync(unsigned m, unsigned v, unsigned by, int w) {
  return by <= hostLane() ? __shfl_sync(m, v, hostLane() - by, w) : v;
}
inline unsigned __shfl_down_sync(unsigned m, unsigned v, unsigned by, int w) {
  return hostLane() + by < 32 ? __shfl_sync(m, v, hostLane() + by, w) : v;
}
inline unsigned __shfl_xor_sync(unsigned m, unsigned v, int by, int w) {
  return __shfl_sync(m, v, hostLane() ^ by, w);
}
inline unsigned __ballot_sync(unsigned mask, int p) {
  return ((warpPredicates & ~(1U << hostLane())) | unsigned(p != 0) << hostLane()) & mask;
}
inline int __all_sync(unsigned mask, int p) {
  return __ballot_sync(mask, p) == mask;
}
inline int __any_sync(unsigned mask, int p) {
  return __ballot_sync(mask, p) != 0;
}
inline unsigned __activemask() {
  return 1;
}
inline int __syncthreads_count(int p) {
  return p != 0;
}
inline int __syncthreads_and(int p) {
  return p;
}
inline int __syncthreads_or(int p) {
  return p;
}
inline void __syncthreads() {}
inline void __syncwarp(unsigned) {}
inline void __threadfence() {}
inline void __threadfence_block() {}
inline void __threadfence_system() {}
inline void __trap() {
  std::abort();
}

/// A test's __shared__ variables are statics, which lie within 2 GiB of this.
inline char sharedAnchor;
inline size_t __cvta_generic_to_shared(const void *p) {
  return size_t(p) - size_t(&sharedAnchor) + 0x80000000;
}
inline void *__cvta_shared_to_generic(size_t offset) {
  return (void *)(size_t(&sharedAnchor) + offset - 0x80000000);
}
#undef __shared__
#define __shared__ static

#define LOAD(name)                                                                                 \
  template <typename T>                                                                            \
  T name(const T *p) {                                                                             \
    return *p;                                                                                     \
  }
#define STORE(name)                                                                                \
  template <typename T>                                                                            \
  void name(T *p, std::type_identity_t<T> v) {                                                     \
    *p = v;                                                                                        \
  }
#define ATOMIC(name, next)                                                                         \
  template <typename T>                                                                            \
  T name(T *p, T v) {                                                                              \
    const T old = *p;                                                                              \
    *p = (next);                                                                                   \
    return old;                                                                                    \
  }                                                                                                \
  template <typename T>                                                                            \
  T name##_system(T *p, T v) {                                                                     \
    return name(p, v);                                                                             \
  }
// clang-format off
LOAD(__ldg) LOAD(__ldca) LOAD(__ldcg) LOAD(__ldcs) LOAD(__ldcv)
STORE(__stwb) STORE(__stcg) STORE(__stcs) STORE(__stwt)
ATOMIC(atomicAdd, old + v) ATOMIC(atomicExch, v) ATOMIC(atomicMin, std::min(old, v))
ATOMIC(atomicMax, std::max(old, v)) ATOMIC(atomicAnd, old & v) ATOMIC(atomicOr, old | v)
ATOMIC(atomicXor, old ^ v) ATOMIC(atomicInc, old >= v ? 0 : old + 1)
ATOMIC(atomicDec, old == 0 || old > v ? v : old - 1)
template <typename T> T atomicCAS(T *p, T expected, T v) { return *p == expected ? atomicExch(p, v) : *p; }
template <typename T> T atomicCAS_system(T *p, T expected, T v) { return atomicCAS(p, expected, v); }
// clang-format on

using std::max;
using std::min;
inline int __popc(unsigned x) {
  return std::popcount(x);
}
inline int __popcll(ull x) {
  return std::popcount(x);
}
inline int __clz(int x) {
  return std::countl_zero(unsigned(x));
}
inline int __clzll(long long x) {
  return std::countl_zero(ull(x));
}
inline ull __brevll(ull x) {
  ull result = 0;
  for (int i = 0; i < 64; ++i, x >>= 1)
    result = result << 1 | (x & 1);
  return result;
}
inline unsigned __brev(unsigned x) {
  return __brevll(x) >> 32;
}
inline unsigned __byte_perm(unsigned x, unsigned y, unsigned s) {
  unsigned result = 0;
  for (int i = 0; i < 4; ++i)
    result |= ((ull(y) << 32 | x) >> 8 * (s >> 4 * i & 7) & 0xFF) << 8 * i;
  return result;
}
inline int __mulhi(int a, int b) {
  return 1LL * a * b >> 32;
}
inline unsigned __umulhi(unsigned a, unsigned b) {
  return 1ULL * a * b >> 32;
}
inline long long __mul64hi(long long a, long long b) {
  return __int128(a) * b >> 64;
}
inline ull __umul64hi(ull a, ull b) {
  return (unsigned __int128)a * b >> 64;
}
inline int __mul24(int a, int b) {
  return 1LL * (a << 8 >> 8) * (b << 8 >> 8);
}
inline unsigned __umul24(unsigned a, unsigned b) {
  return (a & 0xFFFFFF) * (b & 0xFFFFFF);
}
inline unsigned __sad(int a, int b, unsigned c) {
  return std::llabs(1LL * a - b) + c;
}
inline unsigned __usad(unsigned a, unsigned b, unsigned c) {
  return std::llabs(1LL * a - b) + c;
}

template <typename T, int width>
long long laneOf(T word, int i) {
  return T(word << (32 - width * (i + 1))) >> (32 - width);
}
template <typename T, int width>
T dotProduct(T a, T b, T c, int firstByte) {
  for (int i = 0; i < 32 / width; ++i)
    c = T(c + laneOf<T, width>(a, i) * laneOf<T, 8>(b, firstByte + i));
  return c;
}
template <typename T>
T __dp4a(T a, T b, T c) {
  return dotProduct<T, 8>(a, b, c, 0);
}
template <typename T>
T __dp2a_lo(T a, T b, T c) {
  return dotProduct<T, 16>(a, b, c, 0);
}
template <typename T>
T __dp2a_hi(T a, T b, T c) {
  return dotProduct<T, 16>(a, b, c, 2);
}

#define LANES(name, T, width, combine, value)                                                      \
  inline unsigned name(unsigned x, unsigned y) {                                                   \
    [[maybe_unused]] const long long most = (1 << (width - std::is_signed_v<T>)) - 1,              \
                                     least = std::is_signed_v<T> ? -most - 1 : 0;                  \
    unsigned result = 0;                                                                           \
    for (int i = 0; i < 32 / width; ++i) {                                                         \
      const long long a = laneOf<T, width>(x, i), b = laneOf<T, width>(y, i);                      \
      result += ((value) & ((1 << width) - 1)) << (combine ? 0 : width * i);                       \
    }                                                                                              \
    return result;                                                                                 \
  }
#define PACKED(s, T, n, width)                                                                     \
  LANES(__vmin##s##n, T, width, false, min(a, b))                                                  \
  LANES(__vmax##s##n, T, width, false, max(a, b))                                                  \
  LANES(__vabsdiff##s##n, T, width, false, std::llabs(a - b))                                      \
  LANES(__vsad##s##n, T, width, true, std::llabs(a - b))
#define CLAMPED(name, T, width, op) LANES(name, T, width, false, std::clamp(a op b, least, most))
// clang-format off
PACKED(s, int, 2, 16) PACKED(s, int, 4, 8) PACKED(u, unsigned, 2, 16) PACKED(u, unsigned, 4, 8)
LANES(__vadd2, int, 16, false, a + b) LANES(__vadd4, int, 8, false, a + b)
LANES(__vsub2, int, 16, false, a - b) LANES(__vsub4, int, 8, false, a - b)
LANES(__vimax_s16x2_relu, int, 16, false, max({a, b, 0LL}))
LANES(__vimin_s16x2_relu, int, 16, false, max(min(a, b), 0LL))
CLAMPED(__vaddss2, int, 16, +) CLAMPED(__vaddss4, int, 8, +) CLAMPED(__vaddus2, unsigned, 16, +)
CLAMPED(__vaddus4, unsigned, 8, +) CLAMPED(__vsubss2, int, 16, -) CLAMPED(__vsubss4, int, 8, -)
CLAMPED(__vsubus2, unsigned, 16, -) CLAMPED(__vsubus4, unsigned, 8, -)
    // clang-format on

    /// The volatile copies keep the arithmetic between the two changes of mode.
    template <typename Result, typename Compute, typename... Operands>
    Result inMode(int mode, Compute compute, volatile Operands... operands) {
  std::fesetround(mode);
  const volatile Result result = compute(operands...);
  std::fesetround(FE_TONEAREST);
  return result;
}

/// Saturates. NaN gives 0, or the sign bit alone where either side has 64 bits.
template <typename To, typename From>
To toInteger(int mode, From x) {
  if (std::isnan(x))
    return sizeof(To) == 8 || sizeof(From) == 8 ? To(ull(1) << (8 * sizeof(To) - 1)) : 0;
  const long double whole = inMode<From>(mode, [](From a) { return std::nearbyint(a); }, x);
  return To(std::clamp<long double>(whole, std::numeric_limits<To>::min(),
                                    std::numeric_limits<To>::max()));
}

#define BINARY(name, T, mode, op)                                                                  \
  inline T name(T x, T y) {                                                                        \
    return inMode<T>(mode, [](T a, T b) { return a op b; }, x, y);                                 \
  }
#define FUSED(name, T, mode)                                                                       \
  inline T name(T x, T y, T z) {                                                                   \
    return inMode<T>(mode, [](T a, T b, T c) { return std::fma(a, b, c); }, x, y, z);              \
  }
#define CAST(name, To, From, mode)                                                                 \
  inline To name(From x) {                                                                         \
    return inMode<To>(mode, [](From a) { return To(a); }, x);                                      \
  }
#define INTEGER(name, T, r, mode)                                                                  \
  CAST(__##name##2float_##r, float, T, mode)                                                       \
  CAST(__##name##2double_##r, double, T, mode)                                                     \
  inline T __float2##name##_##r(float x) {                                                         \
    return toInteger<T>(mode, x);                                                                  \
  }                                                                                                \
  inline T __double2##name##_##r(double x) {                                                       \
    return toInteger<T>(mode, x);                                                                  \
  }
// clang-format off
#define ROUNDED(r, mode) \
  BINARY(__fadd_##r, float, mode, +) BINARY(__fsub_##r, float, mode, -) BINARY(__fmul_##r, float, mode, *) \
  BINARY(__fdiv_##r, float, mode, /) BINARY(__dadd_##r, double, mode, +) BINARY(__dsub_##r, double, mode, -) \
  BINARY(__dmul_##r, double, mode, *) FUSED(__fmaf_##r, float, mode) FUSED(__fma_##r, double, mode) \
  inline float __frcp_##r(float x) { return __fdiv_##r(1, x); } \
  inline float __fsqrt_##r(float x) { return inMode<float>(mode, [](float a) { return std::sqrt(a); }, x); } \
  CAST(__double2float_##r, float, double, mode) INTEGER(int, int, r, mode) INTEGER(uint, unsigned, r, mode) \
  INTEGER(ll, long long, r, mode) INTEGER(ull, ull, r, mode)
ROUNDED(rn, FE_TONEAREST) ROUNDED(rz, FE_TOWARDZERO) ROUNDED(rd, FE_DOWNWARD) ROUNDED(ru, FE_UPWARD)
    // clang-format on

    inline float __saturatef(float x) {
  return x > 0 ? std::min(x, 1.0F) : 0;
}
inline float __fdividef(float a, float b) {
  return a / b;
}
inline float __uint_as_float(unsigned x) {
  return std::bit_cast<float>(x);
}
inline double __hiloint2double(int high, int low) {
  return std::bit_cast<double>(ull(unsigned(high)) << 32 | unsigned(low));
}
inline float rsqrtf(float x) {
  return 1 / std::sqrt(double(x));
}
inline double rsqrt(double x) {
  return 1 / std::sqrt((long double)x);
}

/// On the device, -0 is less than +0 and any NaN is passed over.
template <typename T>
T lesser(T a, T b) {
  return b != b || a < b || (a == b && std::signbit(a)) ? a : b;
}
template <typename T>
T greater(T a, T b) {
  return -lesser(-a, -b);
}
// Support headers hide macros with plain names, so these are inline definitions, which take the
// place of the C library's.
#define DEVICE_EXTREME(name, T, model)                                                             \
  extern "C" inline __attribute__((always_inline, gnu_inline)) T name(T a, T b) noexcept {         \
    return model(a, b);                                                                            \
  }
// clang-format off
DEVICE_EXTREME(fminf, float, lesser) DEVICE_EXTREME(fmaxf, float, greater)
DEVICE_EXTREME(fmin, double, lesser) DEVICE_EXTREME(fmax, double, greater)
// clang-format on

// Rounding twice in one direction equals rounding once.
#define TO_BF16(name, r)                                                                           \
  template <typename T>                                                                            \
  __mt_bfloat16 __##name##2bfloat16_##r(T x) {                                                     \
    return __float2bfloat16_##r(__##name##2float_##r(x));                                          \
  }
#define ALL_TO_BF16(r) TO_BF16(int, r) TO_BF16(uint, r) TO_BF16(ll, r) TO_BF16(ull, r)
    // clang-format off
ALL_TO_BF16(rz) ALL_TO_BF16(rd) ALL_TO_BF16(ru)
// clang-format on

// The toolkit's host code for bf16 does not order the zeros as its description says.
#define NAN_AWARE(name, plain)                                                                     \
  template <typename T>                                                                            \
  T name##Scalar(T a, T b) {                                                                       \
    return __hisnan(a) ? a : __hisnan(b) ? b : plain(a, b);                                        \
  }                                                                                                \
  template <typename T>                                                                            \
  T name##Pair(T a, T b) {                                                                         \
    return T(name##Scalar(a.x, b.x), name##Scalar(a.y, b.y));                                      \
  }
        NAN_AWARE(maxNan, __hmax) NAN_AWARE(minNan, __hmin)
#define __hmax_nan maxNanScalar
#define __hmax2_nan maxNanPair
#define __hmin_nan minNanScalar
#define __hmin2_nan minNanPair

    /// Rounded to odd, so that rounding again to 16 bits is as good as rounding once.
    inline double fusedToOdd(double a, double b, double c) {
  const double down = __fma_rd(a, b, c), up = __fma_ru(a, b, c);
  return down == up ? std::fma(a, b, c) : (std::bit_cast<ull>(down) & 1) != 0 ? down : up;
}
inline __half __hfma(__half a, __half b, __half c) {
  return __double2half(fusedToOdd(float(a), float(b), float(c)));
}
inline __mt_bfloat16 __hfma(__mt_bfloat16 a, __mt_bfloat16 b, __mt_bfloat16 c) {
  return __double2bfloat16(fusedToOdd(float(a), float(b), float(c)));
}
template <typename T>
T __hfma_sat(T a, T b, T c) {
  return __saturatef(__hfma(a, b, c));
}
template <typename T>
T __hfma_relu(T a, T b, T c) {
  return __hmax_nan(__hfma(a, b, c), T(0.0F));
}
template <typename T>
T hexp2(T x) {
  return std::exp2(float(x));
}
template <typename T>
T htanh(T x) {
  return std::tanh(float(x));
}
#define PAIRED(name, scalar)                                                                       \
  template <typename T, typename... More>                                                          \
  T name(T a, More... more) {                                                                      \
    return T(scalar(a.x, more.x...), scalar(a.y, more.y...));                                      \
  }
// clang-format off
PAIRED(__hfma2, __hfma) PAIRED(__hfma2_sat, __hfma_sat) PAIRED(__hfma2_relu, __hfma_relu)
PAIRED(h2exp2, hexp2) PAIRED(h2tanh, htanh)
    // clang-format on
