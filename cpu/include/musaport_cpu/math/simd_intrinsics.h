// Operations on the bytes or halfwords of a word, and the three-operand extremes.
#pragma once

#include <musaport_cpu/math/extremes.h>
#include <musaport_cpu/math/integer_intrinsics.h>

namespace musaport::cpu {

/// Packs the low bits of what `compute` makes of each lane's operands.
template <typename Lane, typename Compute>
MUSAPORT_CPU_ANYWHERE unsigned byLanes(Compute compute, unsigned x, unsigned y = 0,
                                       unsigned z = 0) {
  unsigned result = 0;
  for (unsigned i = 0; i < 4 / sizeof(Lane); ++i)
    result |= static_cast<unsigned>(static_cast<std::make_unsigned_t<Lane>>(
                  compute(laneOf<Lane>(x, i), laneOf<Lane>(y, i), laneOf<Lane>(z, i))))
              << 8 * sizeof(Lane) * i;
  return result;
}

template <typename Lane>
MUSAPORT_CPU_ANYWHERE long long clampTo(long long value) {
  const long long greatest = (1LL << (8 * sizeof(Lane) - std::is_signed_v<Lane>)) - 1;
  return ::max(::min(value, greatest), std::is_signed_v<Lane> ? -greatest - 1 : 0);
}

} // namespace musaport::cpu

// In `value`, a, b and c are a lane's operands, and Lane is their type.
// clang-format off
#define MUSAPORT_CPU_LANES(T, value, ...) \
  using Lane = T; \
  return musaport::cpu::byLanes<Lane>([](long long a, long long b, long long c) { return value; }, __VA_ARGS__);
#define MUSAPORT_CPU_UNARY(name, value) \
  MUSAPORT_CPU_DEVICE unsigned __v##name##2(unsigned x) { MUSAPORT_CPU_LANES(short, value, x) } \
  MUSAPORT_CPU_DEVICE unsigned __v##name##4(unsigned x) { MUSAPORT_CPU_LANES(signed char, value, x) }
#define MUSAPORT_CPU_BINARY(name, sign, value) \
  MUSAPORT_CPU_DEVICE unsigned __v##name##2(unsigned x, unsigned y) { MUSAPORT_CPU_LANES(sign short, value, x, y) } \
  MUSAPORT_CPU_DEVICE unsigned __v##name##4(unsigned x, unsigned y) { MUSAPORT_CPU_LANES(sign char, value, x, y) }
#define MUSAPORT_CPU_COMPARISON(name, sign, holds) \
  MUSAPORT_CPU_BINARY(cmp##name, sign, holds ? -1 : 0) MUSAPORT_CPU_BINARY(set##name, sign, holds ? 1 : 0)
#define MUSAPORT_CPU_WITH_SIGN(s, sign) \
  MUSAPORT_CPU_BINARY(absdiff##s, sign, __builtin_llabs(a - b)) \
  MUSAPORT_CPU_BINARY(avg##s, sign, (a + b + (a + b >= 0)) >> 1) \
  MUSAPORT_CPU_BINARY(max##s, sign, max(a, b)) MUSAPORT_CPU_BINARY(min##s, sign, min(a, b)) \
  MUSAPORT_CPU_COMPARISON(ge##s, sign, a >= b) MUSAPORT_CPU_COMPARISON(gt##s, sign, a > b) \
  MUSAPORT_CPU_COMPARISON(le##s, sign, a <= b) MUSAPORT_CPU_COMPARISON(lt##s, sign, a < b) \
  MUSAPORT_CPU_DEVICE unsigned __vsad##s##2(unsigned x, unsigned y) { return __dp2a_lo(__vabsdiff##s##2(x, y), 0x0101U, 0U); } \
  MUSAPORT_CPU_DEVICE unsigned __vsad##s##4(unsigned x, unsigned y) { return __dp4a(__vabsdiff##s##4(x, y), 0x01010101U, 0U); }

MUSAPORT_CPU_UNARY(abs, __builtin_llabs(a))
MUSAPORT_CPU_UNARY(absss, musaport::cpu::clampTo<Lane>(__builtin_llabs(a)))
MUSAPORT_CPU_UNARY(neg, -a)
MUSAPORT_CPU_UNARY(negss, musaport::cpu::clampTo<Lane>(-a))
MUSAPORT_CPU_BINARY(add, unsigned, a + b)
MUSAPORT_CPU_BINARY(sub, unsigned, a - b)
MUSAPORT_CPU_BINARY(addss, signed, musaport::cpu::clampTo<Lane>(a + b))
MUSAPORT_CPU_BINARY(addus, unsigned, musaport::cpu::clampTo<Lane>(a + b))
MUSAPORT_CPU_BINARY(subss, signed, musaport::cpu::clampTo<Lane>(a - b))
MUSAPORT_CPU_BINARY(subus, unsigned, musaport::cpu::clampTo<Lane>(a - b))
MUSAPORT_CPU_BINARY(haddu, unsigned, (a + b) >> 1)
MUSAPORT_CPU_COMPARISON(eq, unsigned, a == b)
MUSAPORT_CPU_COMPARISON(ne, unsigned, a != b)
MUSAPORT_CPU_WITH_SIGN(s, signed)
MUSAPORT_CPU_WITH_SIGN(u, unsigned)

// A sum wraps around in its lane before it is compared.
#define MUSAPORT_CPU_TERNARY(pick, suffix, Word, T, floor) \
  static MUSAPORT_CPU_ANYWHERE Word __vi##pick##3_##suffix(Word x, Word y, Word z) { \
    MUSAPORT_CPU_LANES(T, max(pick(pick(a, b), c), floor), x, y, z) \
  } \
  static MUSAPORT_CPU_ANYWHERE Word __viadd##pick##_##suffix(Word x, Word y, Word z) { \
    MUSAPORT_CPU_LANES(T, max(pick(0LL + static_cast<Lane>(a + b), c), floor), x, y, z) \
  }
#define MUSAPORT_CPU_PICK_WORD(pick, suffix, T, holds) \
  static MUSAPORT_CPU_ANYWHERE T __vib##pick##_##suffix(T x, T y, bool *isFirst) { \
    *isFirst = x holds y; \
    return pick(x, y); \
  }
#define MUSAPORT_CPU_PICK_HALVES(pick, suffix, T, holds) \
  static MUSAPORT_CPU_ANYWHERE unsigned __vib##pick##_##suffix(unsigned x, unsigned y, bool *isHighFirst, bool *isLowFirst) { \
    *isHighFirst = static_cast<T>(x >> 16) holds static_cast<T>(y >> 16); \
    *isLowFirst = static_cast<T>(x) holds static_cast<T>(y); \
    MUSAPORT_CPU_LANES(T, pick(a, b), x, y) \
  }
#define MUSAPORT_CPU_PICKS(pick, holds) \
  MUSAPORT_CPU_TERNARY(pick, s32, int, int, LLONG_MIN) \
  MUSAPORT_CPU_TERNARY(pick, s32_relu, int, int, 0LL) \
  MUSAPORT_CPU_TERNARY(pick, u32, unsigned, unsigned, 0LL) \
  MUSAPORT_CPU_TERNARY(pick, s16x2, unsigned, short, LLONG_MIN) \
  MUSAPORT_CPU_TERNARY(pick, s16x2_relu, unsigned, short, 0LL) \
  MUSAPORT_CPU_TERNARY(pick, u16x2, unsigned, unsigned short, 0LL) \
  MUSAPORT_CPU_PICK_WORD(pick, s32, int, holds) MUSAPORT_CPU_PICK_WORD(pick, u32, unsigned, holds) \
  MUSAPORT_CPU_PICK_HALVES(pick, s16x2, short, holds) MUSAPORT_CPU_PICK_HALVES(pick, u16x2, unsigned short, holds) \
  static MUSAPORT_CPU_ANYWHERE int __vi##pick##_s32_relu(int x, int y) { return __vi##pick##3_s32_relu(x, y, y); } \
  static MUSAPORT_CPU_ANYWHERE unsigned __vi##pick##_s16x2_relu(unsigned x, unsigned y) { return __vi##pick##3_s16x2_relu(x, y, y); }
MUSAPORT_CPU_PICKS(max, >=)
MUSAPORT_CPU_PICKS(min, <=)
// clang-format on

#undef MUSAPORT_CPU_PICKS
#undef MUSAPORT_CPU_PICK_HALVES
#undef MUSAPORT_CPU_PICK_WORD
#undef MUSAPORT_CPU_TERNARY
#undef MUSAPORT_CPU_WITH_SIGN
#undef MUSAPORT_CPU_COMPARISON
#undef MUSAPORT_CPU_BINARY
#undef MUSAPORT_CPU_UNARY
#undef MUSAPORT_CPU_LANES
