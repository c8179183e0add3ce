#pragma once

#include <cstdint>

#if defined(__CUDACC__) || defined(__MUSACC__)
#define MUSAPORT_FP128_INLINE __host__ __device__ inline
#else
#define MUSAPORT_FP128_INLINE inline
#endif
// Inlining the larger routines at every use would multiply a kernel's size and compile time.
#if defined(__CUDA_ARCH__) || defined(__MUSA_ARCH__)
#define MUSAPORT_FP128_CALL MUSAPORT_FP128_INLINE __attribute__((noinline))
#else
#define MUSAPORT_FP128_CALL MUSAPORT_FP128_INLINE
#endif

namespace musaport::fp128 {

using Uint64 = std::uint64_t;
using Uint128 = __uint128_t;

MUSAPORT_FP128_INLINE constexpr Uint128 bit(int index) {
  return Uint128{1} << index;
}

MUSAPORT_FP128_INLINE constexpr Uint128 join(Uint64 high, Uint64 low) {
  return Uint128{high} << 64 | low;
}

/// The value must not be zero.
MUSAPORT_FP128_INLINE constexpr int leadingZeros(Uint128 value) {
  auto word = static_cast<Uint64>(value >> 64);
  int count = 0;
  if (word == 0) {
    word = static_cast<Uint64>(value);
    count = 64;
  }
  for (int step = 32; step > 0; step /= 2) {
    if (word >> (64 - step) == 0) {
      word <<= step;
      count += step;
    }
  }
  return count;
}

struct Uint256 {
  Uint128 high = 0;
  Uint128 low = 0;

  MUSAPORT_FP128_INLINE constexpr bool isZero() const { return (high | low) == 0; }
};

MUSAPORT_FP128_INLINE constexpr bool operator<(const Uint256 &a, const Uint256 &b) {
  return a.high != b.high ? a.high < b.high : a.low < b.low;
}

MUSAPORT_FP128_INLINE constexpr Uint256 operator+(const Uint256 &a, const Uint256 &b) {
  const Uint128 low = a.low + b.low;
  return {a.high + b.high + (low < a.low ? 1U : 0U), low};
}

MUSAPORT_FP128_INLINE constexpr Uint256 operator-(const Uint256 &a, const Uint256 &b) {
  return {a.high - b.high - (a.low < b.low ? 1U : 0U), a.low - b.low};
}

/// `count` is below 256.
MUSAPORT_FP128_INLINE constexpr Uint256 operator<<(const Uint256 &a, int count) {
  if (count == 0)
    return a;
  if (count >= 128)
    return {a.low << (count - 128), 0};
  return {a.high << count | a.low >> (128 - count), a.low << count};
}

/// `count` is below 256.
MUSAPORT_FP128_INLINE constexpr Uint256 operator>>(const Uint256 &a, int count) {
  if (count == 0)
    return a;
  if (count >= 128)
    return {0, a.high >> (count - 128)};
  return {a.high >> count, a.low >> count | a.high << (128 - count)};
}

/// Shifts right by any count, and sets the last bit if a one is lost, so that rounding still knows.
MUSAPORT_FP128_INLINE constexpr Uint256 shiftRightSticky(const Uint256 &a, int count) {
  Uint256 result = count < 256 ? a >> count : Uint256{};
  if (count > 0 && !(count < 256 ? a << (256 - count) : a).isZero())
    result.low |= 1U;
  return result;
}

MUSAPORT_FP128_INLINE constexpr Uint256 fullProduct(Uint128 a, Uint128 b) {
  const Uint128 a0 = static_cast<Uint64>(a);
  const Uint128 b0 = static_cast<Uint64>(b);
  const Uint128 a1 = a >> 64;
  const Uint128 b1 = b >> 64;
  return Uint256{a1 * b1, a0 * b0} + (Uint256{0, a1 * b0} << 64) + (Uint256{0, a0 * b1} << 64);
}

} // namespace musaport::fp128
