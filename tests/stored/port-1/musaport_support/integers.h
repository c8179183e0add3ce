// From musaport: PTX's integer and bit instructions that have no operator or Math API call.
#if defined(__MUSACC__) && !defined(MUSAPORT_SUPPORT_INTEGERS_H)
#define MUSAPORT_SUPPORT_INTEGERS_H

#include "bits.h"

namespace musaport {

template <typename T>
struct Integer {
  using Unsigned = typename Word<sizeof(T)>::Type;
  static constexpr unsigned width = 8 * sizeof(T);
  static constexpr bool isSigned = static_cast<T>(-1) < static_cast<T>(1);
};

/// Clamps to the range of T, which has at most 32 bits or a sign that `x` shares.
template <typename T>
MUSAPORT_INLINE T clamp_to(long long x) {
  const auto most = static_cast<long long>(
      ~0ULL >> (64 - Integer<T>::width + (Integer<T>::isSigned || sizeof(T) == 8)));
  const long long least = Integer<T>::isSigned ? -most - 1 : 0;
  return static_cast<T>(x > most ? most : x < least ? least : x);
}

template <typename T>
MUSAPORT_INLINE T clamp_unsigned_to(unsigned long long x) {
  const unsigned long long most = ~0ULL >> (64 - Integer<T>::width + Integer<T>::isSigned);
  return static_cast<T>(x > most ? most : x);
}

/// Unlike abs, defined for the most negative number.
template <typename T>
MUSAPORT_INLINE T wrapping_abs(T x) {
  const auto word = static_cast<typename Integer<T>::Unsigned>(x);
  return static_cast<T>(x < 0 ? 0U - word : word);
}

template <typename T>
MUSAPORT_INLINE T add_with_carry(T a, T b, bool in, bool &out) {
  const T sum = a + b + in;
  out = sum < a || (in && sum == a);
  return sum;
}

template <typename T>
MUSAPORT_INLINE T sub_with_borrow(T a, T b, bool in, bool &out) {
  out = a < b || (in && a == b);
  return a - b - in;
}

// A count of the width or more shifts everything out.
template <typename T>
MUSAPORT_INLINE T shl(T x, unsigned count) {
  return count < Integer<T>::width ? static_cast<T>(x << count) : static_cast<T>(0);
}
template <typename T>
MUSAPORT_INLINE T shr(T x, unsigned count) {
  if (count < Integer<T>::width)
    return static_cast<T>(x >> count);
  return static_cast<T>(Integer<T>::isSigned ? x >> (Integer<T>::width - 1) : 0);
}

// For counts up to 32.
MUSAPORT_INLINE unsigned funnel_left(unsigned low, unsigned high, unsigned count) {
  return static_cast<unsigned>((u64(high) << 32 | low) << count >> 32);
}
MUSAPORT_INLINE unsigned funnel_right(unsigned low, unsigned high, unsigned count) {
  return static_cast<unsigned>((u64(high) << 32 | low) >> count);
}

/// Any function of three bits: bit 4a + 2b + c of the table is its result.
template <unsigned Table>
MUSAPORT_INLINE unsigned lop3(unsigned a, unsigned b, unsigned c) {
  return (Table & 0x80 ? a & b & c : 0) | (Table & 0x40 ? a & b & ~c : 0) |
         (Table & 0x20 ? a & ~b & c : 0) | (Table & 0x10 ? a & ~b & ~c : 0) |
         (Table & 0x08 ? ~a & b & c : 0) | (Table & 0x04 ? ~a & b & ~c : 0) |
         (Table & 0x02 ? ~a & ~b & c : 0) | (Table & 0x01 ? ~a & ~b & ~c : 0);
}

/// __byte_perm, and where a selector has bit 3, that byte's sign in all of its bits.
MUSAPORT_DEVICE unsigned prmt(unsigned a, unsigned b, unsigned selectors) {
  const unsigned bytes = __byte_perm(a, b, selectors & 0x7777);
  const unsigned wantsSign = __byte_perm(0xFF00, 0, selectors >> 3 & 0x1111);
  return (bytes & ~wantsSign) | ((bytes >> 7 & 0x01010101) * 0xFF & wantsSign);
}

template <typename T>
MUSAPORT_INLINE T extract_bits(T x, unsigned start, unsigned length) {
  using Unsigned = typename Integer<T>::Unsigned;
  const auto field = static_cast<Unsigned>(musaport::shr(x, start & 0xFF));
  const Unsigned above = musaport::shl(~Unsigned(0), length & 0xFF);
  const bool isNegative = Integer<T>::isSigned && (length & 0xFF) != 0 &&
                          (musaport::shr(static_cast<T>(field), (length & 0xFF) - 1) & 1) != 0;
  return static_cast<T>(isNegative ? field | above : field & ~above);
}

template <typename T>
MUSAPORT_INLINE T insert_bits(T field, T into, unsigned start, unsigned length) {
  const T mask = musaport::shl<T>(~musaport::shl(~T(0), length & 0xFF), start & 0xFF);
  return (into & ~mask) | (musaport::shl(field, start & 0xFF) & mask);
}

/// The place of the highest bit that is not a sign bit, or 0xFFFFFFFF.
template <typename T>
MUSAPORT_DEVICE unsigned highest_bit(T x) {
  const T magnitude = Integer<T>::isSigned ? x ^ x >> (Integer<T>::width - 1) : x;
  return static_cast<unsigned>(sizeof(T) == 8 ? 63 - __clzll(musaport::s64(magnitude))
                                              : 31 - __clz(musaport::s32(magnitude)));
}

/// The left shift that brings that bit to the top, or 0xFFFFFFFF.
template <typename T>
MUSAPORT_DEVICE unsigned highest_bit_shift(T x) {
  const unsigned place = musaport::highest_bit(x);
  return place == ~0U ? place : Integer<T>::width - 1 - place;
}

/// The place of the nth set bit from `base`, upwards or for a negative n downwards, or 0xFFFFFFFF.
MUSAPORT_INLINE unsigned nth_set_bit(unsigned mask, unsigned base, int n) {
  if (n == 0)
    return shr(mask, base) & 1 ? base : ~0U;
  const int step = n > 0 ? 1 : -1;
  for (unsigned place = base; place < 32; place += static_cast<unsigned>(step))
    if ((mask >> place & 1) != 0 && (n -= step) == 0)
      return place;
  return ~0U;
}

/// c, plus the products of a's lanes of type A with b's first bytes of type B.
template <typename A, typename B>
MUSAPORT_INLINE unsigned dot(unsigned a, unsigned b, unsigned c) {
  for (unsigned i = 0; i < 4 / sizeof(A); ++i)
    c += static_cast<unsigned>(static_cast<A>(a >> 8 * sizeof(A) * i) * static_cast<B>(b >> 8 * i));
  return c;
}

} // namespace musaport

#endif
