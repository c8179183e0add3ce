// From musaport: the parts of a matrix that one thread holds in its registers, and the formats of
// their elements. See matrix.h.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_FRAGMENT_H)
#define MUSAPORT_SUPPORT_FRAGMENT_H

#include "warp.h"

#include "enter.h"
#ifdef __MUSACC__

namespace musaport {

template <typename T, int Count>
struct Fragment {
  T registers[Count];
};

template <typename T, typename... Values>
MUSAPORT_DEVICE Fragment<T, sizeof...(Values)> fragment(Values... values) {
  return {{static_cast<T>(values)...}};
}

template <typename T, int Count>
MUSAPORT_DEVICE T fragment_register(Fragment<T, Count> whole, int index) {
  return whole.registers[index];
}

template <typename T>
MUSAPORT_DEVICE T from_lane(T value, unsigned lane) {
  return __shfl_sync(0xFFFFFFFFU, value, s32(lane), 32);
}

// Each format of A and B says how many elements a register holds, and gives one of them. `unitCode`
// is its number among the types of mp_31's matrix unit, or -1.

struct Bf16Format {
  static constexpr int count = 2;
  static constexpr int unitCode = 3;
  static MUSAPORT_DEVICE float at(unsigned word, int i) { return f32(word >> 16 * i << 16); }
};

struct Tf32Format {
  static constexpr int count = 1;
  static constexpr int unitCode = 4;
  static MUSAPORT_DEVICE float at(unsigned word, int) { return f32(word & 0xFFFFE000U); }
};

struct F64Format {
  static constexpr int count = 1;
  static constexpr int unitCode = -1;
  static MUSAPORT_DEVICE double at(double value, int) { return value; }
};

template <typename Integer, int Width>
struct IntegerFormat {
  static constexpr int count = 32 / Width;
  static constexpr int unitCode = Width != 8 ? -1 : Integer(-1) < Integer(1) ? 1 : 0;
  /// As an unsigned number, so that sums wrap.
  static MUSAPORT_DEVICE unsigned at(unsigned word, int i) {
    return u32(musaport::as<Integer>(word << (32 - Width * (i + 1))) >> (32 - Width));
  }
};

// Single bits are combined a word at a time, and the set bits are counted.
struct AndFormat {
  static constexpr int unitCode = -1;
};
struct XorFormat {
  static constexpr int unitCode = -1;
};

using S8Format = IntegerFormat<int, 8>;
using U8Format = IntegerFormat<unsigned, 8>;
using S4Format = IntegerFormat<int, 4>;
using U4Format = IntegerFormat<unsigned, 4>;

} // namespace musaport

#endif

MUSAPORT_TYPE(mma_bf16, musaport::Bf16Format)
MUSAPORT_TYPE(mma_tf32, musaport::Tf32Format)
MUSAPORT_TYPE(mma_f64, musaport::F64Format)
MUSAPORT_TYPE(mma_s8, musaport::S8Format)
MUSAPORT_TYPE(mma_u8, musaport::U8Format)
MUSAPORT_TYPE(mma_s4, musaport::S4Format)
MUSAPORT_TYPE(mma_u4, musaport::U4Format)
MUSAPORT_TYPE(mma_and, musaport::AndFormat)
MUSAPORT_TYPE(mma_xor, musaport::XorFormat)
MUSAPORT_EXPORT_TYPED(fragment)
MUSAPORT_EXPORT(fragment_register)

#include "leave.h"
#endif
