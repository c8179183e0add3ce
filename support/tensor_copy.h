// From musaport: PTX's tiled copies between a tensor in global memory and a box in shared memory.
// One thread makes the whole copy, which is over when the call returns.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_TENSOR_COPY_H)
#define MUSAPORT_SUPPORT_TENSOR_COPY_H

#include "floats.h"
#include "memory_access.h"
#include "tensor_map.h"

#include "enter.h"
#ifdef __MUSACC__

namespace musaport {

/// A box of a tensor, by its first element. That may lie outside the tensor.
struct Tile {
  const TensorMap *map;
  int corner[5];
};

template <typename... Coordinates>
MUSAPORT_DEVICE Tile tile(const unsigned char *map, Coordinates... corner) {
  const Tile whole{reinterpret_cast<const TensorMap *>(map), {corner...}};
  if (whole.map->mark != TensorMap::encoded || whole.map->rank != sizeof...(corner))
    __trap();
  return whole;
}

/// Calls `visit(place in the box, place in the tensor)` for each element, with null for one outside
/// the tensor. Gives the size of the box.
template <typename Element, typename Visit>
__device__ unsigned for_each_element(const Tile &tile, unsigned char *box, const Visit &visit) {
  const TensorMap &map = *tile.map;
  const unsigned start = u32(__cvta_generic_to_shared(box));
  unsigned rows = 1;
  for (unsigned i = 1; i < map.rank; ++i)
    rows *= map.counts[i];
  unsigned done = 0;
  for (unsigned row = 0; row < rows; ++row) {
    unsigned long long address = map.address;
    bool isRowInside = true;
    for (unsigned i = 1, rest = row; i < map.rank; rest /= map.counts[i++]) {
      const unsigned long long index =
          u64(s64(tile.corner[i]) + rest % map.counts[i] * map.steps[i]);
      isRowInside &= index < map.sizes[i];
      address += index * map.strides[i];
    }
    for (unsigned column = 0; column < map.counts[0]; ++column, done += sizeof(Element)) {
      const unsigned long long index = u64(s64(tile.corner[0]) + column);
      visit(musaport::at<Element>(box, s32(musaport::swizzled(start + done, map.span) - start)),
            isRowInside && index < map.sizes[0] ? musaport::at<Element>(address) + index : nullptr);
    }
  }
  return done;
}

template <typename Visit>
MUSAPORT_DEVICE unsigned visit_tile(const Tile &tile, unsigned char *box, const Visit &visit) {
  switch (tile.map->strides[0]) {
  case 1:
    return musaport::for_each_element<unsigned char>(tile, box, visit);
  case 2:
    return musaport::for_each_element<unsigned short>(tile, box, visit);
  case 4:
    return musaport::for_each_element<unsigned>(tile, box, visit);
  default:
    return musaport::for_each_element<unsigned long long>(tile, box, visit);
  }
}

struct LoadElement {
  bool roundsToTf32;
  /// Zero, or bits that are NaN in each format.
  unsigned long long fill;

  template <typename Element>
  MUSAPORT_DEVICE void operator()(Element *inBox, Element *inTensor) const {
    const unsigned long long bits = inTensor != nullptr ? musaport::load(inTensor) : fill;
    musaport::store(inBox, Element(roundsToTf32 ? u32(musaport::tf32_rn(f32(bits))) : bits));
  }
};

struct StoreElement {
  template <typename Element>
  MUSAPORT_DEVICE void operator()(Element *inBox, Element *inTensor) const {
    if (inTensor != nullptr)
      musaport::store(inTensor, musaport::load(inBox));
  }
};

/// Gives the bytes that complete on the mbarrier, which include those outside the tensor.
MUSAPORT_DEVICE unsigned load_tile(Tile tile, unsigned char *box) {
  const TensorMap &map = *tile.map;
  return musaport::visit_tile(
      tile, box,
      LoadElement{map.type >= TensorType::tf32, map.fillsWithNan ? 0x7FF77FF77FF77FF7 : 0ULL});
}

MUSAPORT_DEVICE void store_tile(Tile tile, unsigned char *box) {
  musaport::visit_tile(tile, box, StoreElement());
}

} // namespace musaport

#endif

MUSAPORT_EXPORT(tile)
MUSAPORT_EXPORT(load_tile)
MUSAPORT_EXPORT(store_tile)

#include "leave.h"
#endif
