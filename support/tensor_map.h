// From musaport: a tensor map, which describes an array in global memory and the box that one copy
// moves. The bits are laid out otherwise than NVIDIA's, so only the port's own encoder and lowered
// PTX may touch one. tensor_copy.h has the copies, and tensor_map_api.h has CUDA's names.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_TENSOR_MAP_H)
#define MUSAPORT_SUPPORT_TENSOR_MAP_H

#include "exports.h"

#include "enter.h"

namespace musaport {

/// In the order of CUtensorMapDataType.
enum class TensorType : unsigned char {
  u8,
  u16,
  u32,
  s32,
  u64,
  s64,
  f16,
  f32,
  f64,
  bf16,
  f32Flushed,
  tf32,
  tf32Flushed,
};

struct __attribute__((may_alias)) TensorMap {
  /// Tells a map that this file's encoder has not made.
  static constexpr unsigned encoded = 0x70616D74;

  unsigned long long address;
  unsigned long long sizes[5];
  /// In bytes. The first is the size of an element.
  unsigned long long strides[5];
  unsigned mark;
  /// How many elements a copy moves in each dimension, and how far apart they are.
  unsigned short counts[5];
  unsigned char steps[5];
  unsigned char rank;
  TensorType type;
  /// The bytes that a swizzle spans, or 16 for none.
  unsigned char span;
  bool fillsWithNan;
};

static_assert(sizeof(TensorMap) <= 128, "it must fit a CUtensorMap");

/// Where a swizzle puts the byte that belongs at `address` in shared memory. It permutes the chunks
/// of 16 bytes within a span, by the bits above each 128 bytes.
MUSAPORT_INLINE unsigned swizzled(unsigned address, unsigned span, unsigned firstRow = 0) {
  return address ^ (((address >> 7) - firstRow) & (span / 16 - 1)) << 4;
}

enum class Encoding { done, invalid, notEmulated };

/// Takes what cuTensorMapEncodeTiled does, and refuses what its documentation rules out.
template <typename Long, typename Short>
Encoding encode_tensor_map(void *place, unsigned type, unsigned rank, void *address,
                           const Long *sizes, const Long *strides, const Short *box,
                           const Short *steps, unsigned interleave, unsigned swizzle,
                           unsigned fill) {
  constexpr unsigned char widths[]{1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};
  if (type >= sizeof widths || interleave != 0 || swizzle > 3)
    return Encoding::notEmulated;
  TensorMap map{};
  map.address = reinterpret_cast<unsigned long long>(address);
  if (place == nullptr || reinterpret_cast<unsigned long long>(place) % 64 != 0 ||
      map.address % 16 != 0 || rank < 1 || rank > 5 || sizes == nullptr || box == nullptr ||
      steps == nullptr || (rank > 1 && strides == nullptr) || fill > 1 ||
      (fill == 1 && TensorType(type) < TensorType::f16))
    return Encoding::invalid;
  for (unsigned i = 0; i < rank; ++i) {
    if (sizes[i] == 0 || sizes[i] > 1ULL << 32 || box[i] == 0 || box[i] > 256 || steps[i] == 0 ||
        steps[i] > 8 || (i > 0 && (strides[i - 1] % 16 != 0 || strides[i - 1] >= 1ULL << 40)))
      return Encoding::invalid;
    map.sizes[i] = sizes[i];
    map.strides[i] = i == 0 ? widths[type] : strides[i - 1];
    map.steps[i] = static_cast<unsigned char>(i == 0 ? 1 : steps[i]);
    map.counts[i] = static_cast<unsigned short>((box[i] + map.steps[i] - 1) / map.steps[i]);
  }
  const unsigned row = box[0] * widths[type];
  map.span = static_cast<unsigned char>(16U << swizzle);
  if (row % 16 != 0 || (swizzle != 0 && row > map.span))
    return Encoding::invalid;
  // Nothing published says how a card lays out rows that are shorter than their swizzle.
  if (swizzle != 0 && row < map.span)
    return Encoding::notEmulated;
  map.mark = TensorMap::encoded;
  map.rank = static_cast<unsigned char>(rank);
  map.type = TensorType(type);
  map.fillsWithNan = fill == 1;
  __builtin_memset(place, 0, 128);
  __builtin_memcpy(place, &map, sizeof map);
  return Encoding::done;
}

} // namespace musaport

#include "leave.h"
#endif
