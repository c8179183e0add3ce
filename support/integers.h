// From musaport: PTX's integer and bit instructions that have no operator or Math API call.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_INTEGERS_H)
#define MUSAPORT_SUPPORT_INTEGERS_H

#include "bits.h"

#include "enter.h"
#ifdef __MUSACC__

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
MUSAPORT_INLINE T min(T a, T b) {
  return b < a ? b : a;
}
template <typename T>
MUSAPORT_INLINE T max(T a, T b) {
  return a < b ? b : a;
}

template <typename T>
MUSAPORT_INLINE T add_carrying(T a, T b, bool in, bool *out) {
  const T sum = a + b + in;
  *out = sum < a || (in && sum == a);
  return sum;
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
MUSAPORT_INLINE unsigned lop3(unsigned a, unsigned b, unsigned c, unsigned table) {
  return (table & 0x80 ? a & b & c : 0) | (table & 0x40 ? a & b & ~c : 0) |
         (table & 0x20 ? a & ~b & c : 0) | (table & 0x10 ? a & ~b & ~c : 0) |
         (table & 0x08 ? ~a & b & c : 0) | (table & 0x04 ? ~a & b & ~c : 0) |
         (table & 0x02 ? ~a & ~b & c : 0) | (table & 0x01 ? ~a & ~b & ~c : 0);
}

/// __byte_perm, and where a selector has bit 3, that byte's sign in all of its bits.
MUSAPORT_DEVICE unsigned prmt(unsigned a, unsigned b, unsigned selectors) {
  const unsigned bytes = __byte_perm(a, b, selectors & 0x7777);
  const unsigned wantsSign = __byte_perm(0xFF00, 0, selectors >> 3 & 0x1111);
  return (bytes & ~wantsSign) | ((bytes >> 7 & 0x01010101) * 0xFF & wantsSign);
}

/// The start or length of a bit field. NVIDIA reads 8 bits of it for a word, but all for 64 bits.
template <typename T>
MUSAPORT_INLINE unsigned field_bound(unsigned bound) {
  return sizeof(T) == 8 ? bound : bound & 0xFF;
}

template <typename T>
MUSAPORT_INLINE T extract_bits(T x, unsigned start, unsigned length) {
  using Unsigned = typename Integer<T>::Unsigned;
  length = musaport::field_bound<T>(length);
  const auto field = static_cast<Unsigned>(musaport::shr(x, musaport::field_bound<T>(start)));
  const Unsigned above = musaport::shl(~Unsigned(0), length);
  const bool isNegative = Integer<T>::isSigned && length != 0 &&
                          (musaport::shr(static_cast<T>(field), length - 1) & 1) != 0;
  return static_cast<T>(isNegative ? field | above : field & ~above);
}

template <typename T>
MUSAPORT_INLINE T insert_bits(T field, T into, unsigned start, unsigned length) {
  start = musaport::field_bound<T>(start);
  const T mask = musaport::shl<T>(~musaport::shl(~T(0), musaport::field_bound<T>(length)), start);
  return (into & ~mask) | (musaport::shl(field, start) & mask);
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

MUSAPORT_EXPORT_TYPED(clamp_to)
MUSAPORT_EXPORT_TYPED(clamp_unsigned_to)
MUSAPORT_EXPORT_TYPED(add_carrying)
MUSAPORT_EXPORT_TYPED(dot)

MUSAPORT_EXPORT(wrapping_abs)
MUSAPORT_EXPORT(min)
MUSAPORT_EXPORT(max)
MUSAPORT_EXPORT(shl)
MUSAPORT_EXPORT(shr)
MUSAPORT_EXPORT(funnel_left)
MUSAPORT_EXPORT(funnel_right)
MUSAPORT_EXPORT(lop3)
MUSAPORT_EXPORT(prmt)
MUSAPORT_EXPORT(extract_bits)
MUSAPORT_EXPORT(insert_bits)
MUSAPORT_EXPORT(highest_bit)
MUSAPORT_EXPORT(highest_bit_shift)
MUSAPORT_EXPORT(nth_set_bit)

MUSAPORT_INTRINSIC(mulhi)
MUSAPORT_INTRINSIC(umulhi)
MUSAPORT_INTRINSIC(mul64hi)
MUSAPORT_INTRINSIC(umul64hi)
MUSAPORT_INTRINSIC(mul24)
MUSAPORT_INTRINSIC(umul24)
MUSAPORT_INTRINSIC(sad)
MUSAPORT_INTRINSIC(usad)
MUSAPORT_INTRINSIC(dp4a)
MUSAPORT_INTRINSIC(dp2a_lo)
MUSAPORT_INTRINSIC(dp2a_hi)
MUSAPORT_INTRINSIC(byte_perm)
MUSAPORT_INTRINSIC(popc)
MUSAPORT_INTRINSIC(popcll)
MUSAPORT_INTRINSIC(clz)
MUSAPORT_INTRINSIC(clzll)
MUSAPORT_INTRINSIC(brev)
MUSAPORT_INTRINSIC(brevll)
MUSAPORT_INTRINSIC(vimin_s16x2_relu)
MUSAPORT_INTRINSIC(vimax_s16x2_relu)
MUSAPORT_INTRINSIC(vadd2)
MUSAPORT_INTRINSIC(vsub2)
MUSAPORT_INTRINSIC(vaddss2)
MUSAPORT_INTRINSIC(vaddus2)
MUSAPORT_INTRINSIC(vsubss2)
MUSAPORT_INTRINSIC(vsubus2)
MUSAPORT_INTRINSIC(vabsdiffs2)
MUSAPORT_INTRINSIC(vabsdiffu2)
MUSAPORT_INTRINSIC(vmins2)
MUSAPORT_INTRINSIC(vminu2)
MUSAPORT_INTRINSIC(vmaxs2)
MUSAPORT_INTRINSIC(vmaxu2)
MUSAPORT_INTRINSIC(vsads2)
MUSAPORT_INTRINSIC(vsadu2)
MUSAPORT_INTRINSIC(vadd4)
MUSAPORT_INTRINSIC(vsub4)
MUSAPORT_INTRINSIC(vaddss4)
MUSAPORT_INTRINSIC(vaddus4)
MUSAPORT_INTRINSIC(vsubss4)
MUSAPORT_INTRINSIC(vsubus4)
MUSAPORT_INTRINSIC(vabsdiffs4)
MUSAPORT_INTRINSIC(vabsdiffu4)
MUSAPORT_INTRINSIC(vmins4)
MUSAPORT_INTRINSIC(vminu4)
MUSAPORT_INTRINSIC(vmaxs4)
MUSAPORT_INTRINSIC(vmaxu4)
MUSAPORT_INTRINSIC(vsads4)
MUSAPORT_INTRINSIC(vsadu4)

#include "leave.h"
#endif
