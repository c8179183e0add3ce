// From musaport: the wmma API in all of CUDA's shapes, emulated with matrix.h. It stands in for
// <mma.h> where the target is not known to have a shape. A fragment is a row or a grid of mma's
// own fragments, so a thread holds the elements that it would hold for that instruction.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_WMMA_H)
#define MUSAPORT_SUPPORT_WMMA_H

#include "exports.h"

#if defined(MUSAPORT_KEEPS_ASM) || !defined(__MUSACC__)
#include <mma.h>
#else

#include "bf16.h"
#include "matrix_fp16.h"

#include "enter.h"

namespace mtmusa {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
} // namespace precision

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
} // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
} // namespace experimental

MUSAPORT_DEVICE float __float_to_tf32(float value) {
  return musaport::tf32_rna(value);
}

namespace emulation {

/// How a fragment stores a type: `Packed` elements in each stored value.
template <typename MmaFormat, typename StoredType, int Packed = 1, typename MmaRegister = unsigned>
struct Storage {
  using Format = MmaFormat;
  using Stored = StoredType;
  using Register = MmaRegister;
  static constexpr int packed = Packed;
  static constexpr int perRegister = sizeof(Register) / sizeof(Stored);
};

// clang-format off
template <typename T> struct StorageOf : Storage<void, T> {};
template <> struct StorageOf<__half> : Storage<musaport::F16Format, __half> {};
template <> struct StorageOf<__mt_bfloat16> : Storage<musaport::Bf16Format, __mt_bfloat16> {};
template <> struct StorageOf<signed char> : Storage<musaport::S8Format, signed char> {};
template <> struct StorageOf<unsigned char> : Storage<musaport::U8Format, unsigned char> {};
template <> struct StorageOf<double> : Storage<musaport::F64Format, double, 1, double> {};
template <> struct StorageOf<precision::tf32> : Storage<musaport::Tf32Format, float> {};
template <> struct StorageOf<experimental::precision::s4> : Storage<musaport::S4Format, int, 8> {};
template <> struct StorageOf<experimental::precision::u4> : Storage<musaport::U4Format, unsigned, 8> {};
template <> struct StorageOf<experimental::precision::b1> : Storage<void, unsigned, 32> {};

template <typename One, typename Other> constexpr bool isSame = false;
template <typename One> constexpr bool isSame<One, One> = true;

// What mma adds up. Integers are unsigned there, so that they wrap.
MUSAPORT_DEVICE float to_sum(__half x) { return __half2float(x); }
MUSAPORT_DEVICE float to_sum(float x) { return x; }
MUSAPORT_DEVICE double to_sum(double x) { return x; }
MUSAPORT_DEVICE unsigned to_sum(int x) { return musaport::u32(x); }
MUSAPORT_DEVICE void set_sum(__half &place, float x) { place = __float2half_rn(x); }
template <typename T, typename Sum> MUSAPORT_DEVICE void set_sum(T &place, Sum x) { place = static_cast<T>(x); }
// clang-format on

/// .satfinite for floats: an infinity becomes the largest number, and NaN zero.
MUSAPORT_DEVICE float finite(float x, float largest) {
  return musaport::is_nan(x) ? 0 : x > largest ? largest : x < -largest ? -largest : x;
}

} // namespace emulation

template <typename Use, int M, int N, int K, typename T, typename Layout = void>
class fragment {
  using Storage = emulation::StorageOf<T>;
  static constexpr bool isSum = emulation::isSame<Use, accumulator>;
  static constexpr bool isB = emulation::isSame<Use, matrix_b>;

public:
  using storage_element_type = typename Storage::Stored;
  using element_type = storage_element_type;
  /// The rows of A and of the sums, or the columns of B. A line is cut into runs of four registers,
  /// one for each thread of a group, and sums count as two to a register.
  static constexpr int lines = isB ? N : M;
  static constexpr int perRegister = isSum ? 2 : Storage::perRegister;
  static constexpr int distinct = lines * (isSum ? N : K / Storage::packed) / 32;
  /// As on NVIDIA's cards, A and B in fp16 always have 16 elements, by repeating themselves.
  static constexpr int num_storage_elements =
      !isSum && emulation::isSame<T, __half> ? 16 : distinct;
  static constexpr int num_elements = num_storage_elements * Storage::packed;

  storage_element_type x[num_storage_elements];

  /// Where element `i` is in memory, in stored elements.
  static MUSAPORT_DEVICE unsigned long long place(int i, unsigned stride, bool isByRows) {
    const unsigned word = i % distinct / perRegister;
    const unsigned long long line = 8 * (word % (lines / 8)) + musaport::lane_id() / 4;
    const unsigned long long along =
        (4 * (word / (lines / 8)) + musaport::lane_id() % 4) * perRegister + i % perRegister;
    stride /= Storage::packed;
    return isByRows != isB ? line * stride + along : along * stride + line;
  }
};

namespace emulation {

/// The instructions wait for the whole warp, so a program needs no barrier of its own around them.
template <typename Fragment>
MUSAPORT_DEVICE void load(Fragment &to, const void *from, unsigned stride, bool isByRows) {
  __syncwarp(0xFFFFFFFFU);
#pragma unroll
  for (int i = 0; i < Fragment::num_storage_elements; ++i)
    to.x[i] = musaport::load(static_cast<const typename Fragment::storage_element_type *>(from) +
                             Fragment::place(i, stride, isByRows));
  __syncwarp(0xFFFFFFFFU);
}

/// `Count` registers of a fragment, from number `first` on and `step` apart.
template <typename Register, int Count, typename Fragment>
MUSAPORT_DEVICE musaport::Fragment<Register, Count> registers_of(const Fragment &from, int first,
                                                                 int step) {
  musaport::Fragment<Register, Count> result;
#pragma unroll
  for (int i = 0; i < Count; ++i)
    __builtin_memcpy(result.registers + i,
                     static_cast<const void *>(from.x + (first + i * step) * Fragment::perRegister),
                     sizeof(Register));
  return result;
}

/// One mma for each 8 columns.
template <typename Format, typename Register, typename D, typename A, typename B, typename C>
MUSAPORT_DEVICE void multiply(D &d, const A &a, const B &b, const C &c, bool saturates) {
  using Sum = decltype(emulation::to_sum(c.x[0]));
  constexpr int count = A::lines / 4;
  constexpr int tiles = B::lines / 8;
  const auto left = emulation::registers_of<Register, A::distinct / A::perRegister>(a, 0, 1);
#pragma unroll
  for (int tile = 0; tile < tiles; ++tile) {
    const auto right =
        emulation::registers_of<Register, B::distinct / B::perRegister / tiles>(b, tile, tiles);
    musaport::Fragment<Sum, count> sums;
#pragma unroll
    for (int i = 0; i < count; ++i)
      sums.registers[i] = emulation::to_sum(c.x[count * tile + i]);
    if constexpr (isSame<Sum, unsigned>)
      sums = saturates
                 ? musaport::add_saturating(
                       sums, musaport::mma<Format, Format>(left, right, musaport::zeros_like(sums)))
                 : musaport::mma<Format, Format>(left, right, sums);
    else
      sums = musaport::mma<Format, Format>(left, right, sums);
#pragma unroll
    for (int i = 0; i < count; ++i) {
      if constexpr (isSame<Sum, float>)
        if (saturates)
          sums.registers[i] =
              emulation::finite(sums.registers[i], sizeof d.x[0] == 2 ? 65504 : 3.40282347e38F);
      emulation::set_sum(d.x[count * tile + i], sums.registers[i]);
    }
  }
}

} // namespace emulation

template <typename Use, int M, int N, int K, typename T, typename Layout, typename Value>
MUSAPORT_DEVICE void fill_fragment(fragment<Use, M, N, K, T, Layout> &to, const Value &value) {
  using Storage = emulation::StorageOf<T>;
  typename Storage::Stored stored = value;
  if constexpr (Storage::packed > 1) {
    constexpr unsigned element = (1U << 32 / Storage::packed) - 1;
    stored = (stored & element) * (0xFFFFFFFFU / element);
  }
#pragma unroll
  for (auto &each : to.x)
    each = stored;
}

template <typename Use, int M, int N, int K, typename T, typename Layout>
MUSAPORT_DEVICE void load_matrix_sync(fragment<Use, M, N, K, T, Layout> &to, const void *from,
                                      unsigned stride) {
  static_assert(!emulation::isSame<Use, accumulator>, "an accumulator needs a layout to load");
  emulation::load(to, from, stride, emulation::isSame<Layout, row_major>);
}

template <int M, int N, int K, typename T>
MUSAPORT_DEVICE void load_matrix_sync(fragment<accumulator, M, N, K, T> &to, const T *from,
                                      unsigned stride, layout_t layout) {
  emulation::load(to, from, stride, layout == mem_row_major);
}

template <int M, int N, int K, typename T>
MUSAPORT_DEVICE void store_matrix_sync(T *to, const fragment<accumulator, M, N, K, T> &from,
                                       unsigned stride, layout_t layout) {
  __syncwarp(0xFFFFFFFFU);
#pragma unroll
  for (int i = 0; i < M * N / 32; ++i)
    musaport::store(to + from.place(i, stride, layout == mem_row_major), from.x[i]);
  __syncwarp(0xFFFFFFFFU);
}

template <int M, int N, int K, typename D, typename T, typename ALayout, typename BLayout,
          typename C>
MUSAPORT_DEVICE void mma_sync(fragment<accumulator, M, N, K, D> &d,
                              const fragment<matrix_a, M, N, K, T, ALayout> &a,
                              const fragment<matrix_b, M, N, K, T, BLayout> &b,
                              const fragment<accumulator, M, N, K, C> &c, bool saturates = false) {
  using Storage = emulation::StorageOf<T>;
  emulation::multiply<typename Storage::Format, typename Storage::Register>(d, a, b, c, saturates);
}

template <int M, int N, int K>
MUSAPORT_DEVICE void
bmma_sync(fragment<accumulator, M, N, K, int> &d,
          const fragment<matrix_a, M, N, K, experimental::precision::b1, row_major> &a,
          const fragment<matrix_b, M, N, K, experimental::precision::b1, col_major> &b,
          const fragment<accumulator, M, N, K, int> &c,
          experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
          experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  if (operation == experimental::bmmaBitOpXOR)
    emulation::multiply<musaport::XorFormat, unsigned>(d, a, b, c, false);
  else
    emulation::multiply<musaport::AndFormat, unsigned>(d, a, b, c, false);
}

} // namespace wmma
} // namespace mtmusa

#include "leave.h"
#endif
#endif
