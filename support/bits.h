// From musaport: reads and writes values as PTX registers do, by their bits.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_BITS_H)
#define MUSAPORT_SUPPORT_BITS_H

#include "exports.h"

#include "enter.h"

namespace musaport {

template <int Size>
struct Word;
template <>
struct Word<1> {
  using Type = unsigned char;
};
template <>
struct Word<2> {
  using Type = unsigned short;
};
template <>
struct Word<4> {
  using Type = unsigned;
};
template <>
struct Word<8> {
  using Type = unsigned long long;
};

/// Has a Type only if the condition holds, like std::enable_if, which NVRTC's programs lack.
template <bool Holds, typename T>
struct OnlyIf {};
template <typename T>
struct OnlyIf<true, T> {
  using Type = T;
};

template <typename T>
struct Kind {
  static constexpr bool isEnum = __is_enum(T);
  /// An "n" operand may be a class such as std::integral_constant, which has no bits of its own.
  static constexpr bool isCast = isEnum || __is_empty(T);
};

template <typename T>
MUSAPORT_INLINE typename OnlyIf<!Kind<T>::isCast, unsigned long long>::Type widened(T value) {
  typename Word<sizeof(T)>::Type word;
  __builtin_memcpy(&word, static_cast<const void *>(&value), sizeof word);
  return word;
}
template <typename T>
MUSAPORT_INLINE typename OnlyIf<Kind<T>::isCast, unsigned long long>::Type widened(T value) {
  return static_cast<unsigned long long>(value);
}
MUSAPORT_INLINE unsigned long long widened(signed char value) {
  return static_cast<unsigned long long>(value);
}
MUSAPORT_INLINE unsigned long long widened(short value) {
  return static_cast<unsigned long long>(value);
}
MUSAPORT_INLINE unsigned long long widened(int value) {
  return static_cast<unsigned long long>(value);
}

/// The bits of `value`, cut to fit or extended: by its sign if it is a signed integer.
template <typename To, typename From>
MUSAPORT_INLINE To as(From value) {
  const auto word = static_cast<typename Word<sizeof(To)>::Type>(musaport::widened(value));
  To result;
  __builtin_memcpy(static_cast<void *>(&result), &word, sizeof word);
  return result;
}

template <typename T>
MUSAPORT_INLINE signed char s8(T x) {
  return musaport::as<signed char>(x);
}
template <typename T>
MUSAPORT_INLINE unsigned char u8(T x) {
  return musaport::as<unsigned char>(x);
}
template <typename T>
MUSAPORT_INLINE short s16(T x) {
  return musaport::as<short>(x);
}
template <typename T>
MUSAPORT_INLINE unsigned short u16(T x) {
  return musaport::as<unsigned short>(x);
}
template <typename T>
MUSAPORT_INLINE int s32(T x) {
  return musaport::as<int>(x);
}
template <typename T>
MUSAPORT_INLINE unsigned u32(T x) {
  return musaport::as<unsigned>(x);
}
template <typename T>
MUSAPORT_INLINE long long s64(T x) {
  return musaport::as<long long>(x);
}
template <typename T>
MUSAPORT_INLINE unsigned long long u64(T x) {
  return musaport::as<unsigned long long>(x);
}
template <typename T>
MUSAPORT_INLINE float f32(T x) {
  return musaport::as<float>(x);
}
template <typename T>
MUSAPORT_INLINE double f64(T x) {
  return musaport::as<double>(x);
}

template <typename From>
struct Bits {
  From value;
  template <typename To>
  MUSAPORT_INLINE operator To() const {
    return musaport::as<To>(value);
  }
};

/// `x = bits(y)` gives x the bits of y, whether x is an integer, an enum or a pointer.
template <typename T>
MUSAPORT_INLINE Bits<T> bits(T value) {
  return {value};
}

/// The integer that an instruction gives. Like an asm statement's output, it may also be assigned
/// to an enum or a pointer.
template <typename T>
struct Register {
  T value;
  // In a template, nvcc drops the braces of `return {x}` from the code for the host.
  MUSAPORT_INLINE Register(T bits) : value(bits) {}
  MUSAPORT_INLINE operator T() const { return value; }
  template <typename To, typename = typename OnlyIf<Kind<To>::isEnum, To>::Type>
  MUSAPORT_INLINE operator To() const {
    return static_cast<To>(value);
  }
  template <typename To, typename = typename OnlyIf<sizeof(To *) == sizeof(T), To>::Type>
  MUSAPORT_INLINE operator To *() const {
    return reinterpret_cast<To *>(value);
  }
};

template <typename T>
MUSAPORT_INLINE T unqualified(T value) {
  return value;
}

/// Gives one of an instruction's several outputs the bits of `value`.
template <typename To, typename From>
MUSAPORT_INLINE void write(To &output, From value) {
  output = musaport::as<decltype(musaport::unqualified(output))>(value);
}

/// Takes an output that PTX drops, which it spells `_`.
MUSAPORT_INLINE unsigned long long sink() {
  return 0;
}

#ifdef __MUSACC__
/// Keeps the compiler from moving, merging or dropping memory accesses. It emits no instruction.
MUSAPORT_DEVICE void compiler_barrier() {
  __asm__ __volatile__("" ::: "memory");
}
#endif

} // namespace musaport

// These are real for a host compiler too, so that what it reads has the right types.
using musaport_pred_t = bool;
using musaport_s8_t = signed char;
using musaport_u8_t = unsigned char;
using musaport_s16_t = short;
using musaport_u16_t = unsigned short;
using musaport_s32_t = int;
using musaport_u32_t = unsigned;
using musaport_s64_t = long long;
using musaport_u64_t = unsigned long long;
using musaport_f32_t = float;
using musaport_f64_t = double;
MUSAPORT_FORWARD(musaport_s8, musaport::s8)
MUSAPORT_FORWARD(musaport_u8, musaport::u8)
MUSAPORT_FORWARD(musaport_s16, musaport::s16)
MUSAPORT_FORWARD(musaport_u16, musaport::u16)
MUSAPORT_FORWARD(musaport_s32, musaport::s32)
MUSAPORT_FORWARD(musaport_u32, musaport::u32)
MUSAPORT_FORWARD(musaport_s64, musaport::s64)
MUSAPORT_FORWARD(musaport_u64, musaport::u64)
MUSAPORT_FORWARD(musaport_f32, musaport::f32)
MUSAPORT_FORWARD(musaport_f64, musaport::f64)
MUSAPORT_FORWARD(musaport_bits, musaport::bits)
MUSAPORT_FORWARD(musaport_sink, musaport::sink)

MUSAPORT_EXPORT_WRITING(write)
MUSAPORT_EXPORT(compiler_barrier)

#include "leave.h"
#endif
