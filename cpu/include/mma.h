// wmma, in the one shape that mp_31 is known to have. Which elements a thread holds is unspecified,
// and here unlike NVIDIA's, so code that counts on their layout shows its fault.
#pragma once

#include <musa_bf16.h>
#include <musa_fp16.h>

#ifdef __MUSACC__
namespace mtmusa::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

/// Lane l holds the elements 8l to 8l + 7, counted by rows.
template <typename Use, int M, int N, int K, typename T, typename Layout = void>
struct fragment {
#ifdef __MUSA_ARCH__
  static_assert(__MUSA_ARCH__ == 310 && M == 16 && N == 16 && K == 16,
                "this target is not known to have this wmma shape; port with --target for it");
#endif
  using element_type = T;
  using storage_element_type = T;
  static constexpr int num_elements = 8;
  static constexpr int num_storage_elements = 8;

  T x[8];
};

namespace model {

MUSAPORT_CPU_DEVICE size_t placeOf(int i, size_t stride, bool isByRows) {
  const unsigned index = 8 * musaport::cpu::ownLane() + i;
  return isByRows ? index / 16 * stride + index % 16 : index % 16 * stride + index / 16;
}

template <typename T>
MUSAPORT_CPU_DEVICE void load(T (&to)[8], const T *from, size_t stride, bool isByRows) {
  __syncwarp();
  for (int i = 0; i < 8; ++i)
    to[i] = from[placeOf(i, stride, isByRows)];
  __syncwarp();
}

template <typename T>
MUSAPORT_CPU_DEVICE void gather(const T (&own)[8], T (&matrix)[16 * 16]) {
  for (size_t part = 0; part < sizeof own; part += 8) {
    unsigned long word;
    unsigned long words[32];
    __builtin_memcpy(&word, reinterpret_cast<const char *>(own) + part, 8);
    musaport::cpu::await(musaportGather(0xFFFFFFFF, word, words));
    for (size_t lane = 0; lane < 32; ++lane)
      __builtin_memcpy(reinterpret_cast<char *>(matrix + 8 * lane) + part, words + lane, 8);
  }
}

} // namespace model

template <typename Use, int M, int N, int K, typename T, typename Layout, typename Value>
MUSAPORT_CPU_DEVICE void fill_fragment(fragment<Use, M, N, K, T, Layout> &to, const Value &value) {
  for (T &each : to.x)
    each = value;
}

template <typename Use, int M, int N, int K, typename T, typename Layout>
MUSAPORT_CPU_DEVICE void load_matrix_sync(fragment<Use, M, N, K, T, Layout> &to, const T *from,
                                          unsigned stride) {
  model::load(to.x, from, stride, __is_same(Layout, row_major));
}

template <int M, int N, int K, typename T>
MUSAPORT_CPU_DEVICE void load_matrix_sync(fragment<accumulator, M, N, K, T> &to, const T *from,
                                          unsigned stride, layout_t layout) {
  model::load(to.x, from, stride, layout == mem_row_major);
}

template <int M, int N, int K, typename T>
MUSAPORT_CPU_DEVICE void store_matrix_sync(T *to, const fragment<accumulator, M, N, K, T> &from,
                                           unsigned stride, layout_t layout) {
  __syncwarp();
  for (int i = 0; i < 8; ++i)
    to[model::placeOf(i, stride, layout == mem_row_major)] = from.x[i];
  __syncwarp();
}

template <int M, int N, int K, typename D, typename T, typename ALayout, typename BLayout,
          typename C>
MUSAPORT_CPU_DEVICE void
mma_sync(fragment<accumulator, M, N, K, D> &d, const fragment<matrix_a, M, N, K, T, ALayout> &a,
         const fragment<matrix_b, M, N, K, T, BLayout> &b,
         const fragment<accumulator, M, N, K, C> &c, bool saturates = false) {
  T left[16 * 16];
  T right[16 * 16];
  model::gather(a.x, left);
  model::gather(b.x, right);
  for (int i = 0; i < 8; ++i) {
    const unsigned index = 8 * musaport::cpu::ownLane() + i;
    // Exact for integers, whose products are small.
    float products = 0;
    for (int k = 0; k < 16; ++k)
      products += static_cast<float>(left[index / 16 * 16 + k]) *
                  static_cast<float>(right[16 * k + index % 16]);
    if constexpr (__is_same(D, int)) {
      const long sum = c.x[i] + static_cast<long>(products);
      d.x[i] = static_cast<int>(saturates ? max(min(sum, 0x7FFFFFFFL), -0x80000000L) : sum);
    } else {
      const float largest = sizeof(D) == 2 ? 65504 : __FLT_MAX__;
      const float sum = static_cast<float>(c.x[i]) + products;
      d.x[i] = static_cast<D>(!saturates   ? sum
                              : sum != sum ? 0
                                           : fminf(fmaxf(sum, -largest), largest));
    }
  }
}

} // namespace mtmusa::wmma
#endif
