// From musaport: PTX's bulk reductions, which join shared memory into a tensor or a plain array.
// Other blocks may do so at the same time, so each element changes atomically. See tensor_copy.h.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_TENSOR_REDUCTION_H)
#define MUSAPORT_SUPPORT_TENSOR_REDUCTION_H

#include "bf16.h"
#include "fp16.h"
#include "tensor_copy.h"

#include "enter.h"
#ifdef __MUSACC__

namespace musaport {

enum class Join { add, min, max, inc, dec, bitAnd, bitOr, bitXor };

template <typename Float>
MUSAPORT_DEVICE Float join_floats(Join join, Float a, Float b) {
  if (join == Join::add)
    return a + b;
  return musaport::is_nan(a) || (join == Join::min ? b < a : b > a) ? b : a;
}

template <typename Integer>
MUSAPORT_DEVICE unsigned long long join_integers(Join join, Integer a, Integer b) {
  switch (join) {
  case Join::add:
    return u64(a) + u64(b);
  case Join::min:
  case Join::max:
    return u64((join == Join::min ? b < a : b > a) ? b : a);
  case Join::inc:
    return a >= b ? 0 : u64(a) + 1;
  case Join::dec:
    return a == 0 || a > b ? u64(b) : u64(a) - 1;
  default:
    return u64(join == Join::bitAnd ? a & b : join == Join::bitOr ? a | b : a ^ b);
  }
}

struct JoinElement {
  Join join;
  TensorType type;

  /// A sum of two 16-bit floats is the same whether or not it is rounded to fp32 first.
  __device__ unsigned long long joined(unsigned long long a, unsigned long long b) const {
    switch (type) {
    case TensorType::f16:
      return u16(__float2half_rn(join_floats(join, __half2float(f16(a)), __half2float(f16(b)))));
    case TensorType::bf16:
      return u16(__float2bfloat16_rn(join_floats(join, f32(a << 16), f32(b << 16))));
    case TensorType::f32:
    case TensorType::tf32:
      return u32(join_floats(join, f32(a), f32(b)));
    case TensorType::f32Flushed:
    case TensorType::tf32Flushed:
      return u32(ftz(join_floats(join, ftz(f32(a)), ftz(f32(b)))));
    case TensorType::f64:
      return u64(join_floats(join, f64(a), f64(b)));
    case TensorType::s32:
      return join_integers(join, s32(a), s32(b));
    case TensorType::s64:
      return join_integers(join, s64(a), s64(b));
    default:
      return join_integers(join, a, b);
    }
  }

  /// An element of less than 32 bits changes together with its neighbours in a word.
  template <typename Element>
  MUSAPORT_DEVICE void operator()(Element *inBox, Element *inTensor) const {
    typedef typename Word<sizeof(Element) == 8 ? 8 : 4>::Type Whole;
    if (inTensor == nullptr)
      return;
    const unsigned inside = u32(u64(inTensor) % sizeof(Whole));
    Whole *const word = musaport::at<Whole>(inTensor, -s32(inside));
    for (Whole seen = musaport::atomic_load(word);;) {
      const Element old = Element(seen >> 8 * inside);
      const Whole change = Whole(old ^ Element(joined(old, musaport::load(inBox)))) << 8 * inside;
      const Whole found = atomicCAS(word, seen, seen ^ change);
      if (found == seen)
        return;
      seen = found;
    }
  }
};

template <Join Operation>
struct Joining {
  static constexpr Join join = Operation;
};

template <typename How>
MUSAPORT_DEVICE void reduce_tile(Tile tile, unsigned char *box) {
  musaport::visit_tile(tile, box, JoinElement{How::join, tile.map->type});
}

template <TensorType Type, typename Bits>
struct BulkElement {
  static constexpr TensorType type = Type;
  typedef Bits Storage;
};
typedef BulkElement<TensorType::f16, unsigned short> BulkF16;
typedef BulkElement<TensorType::bf16, unsigned short> BulkBf16;
/// The ISA says that these sums flush subnormal numbers.
typedef BulkElement<TensorType::f32Flushed, unsigned> BulkF32;
typedef BulkElement<TensorType::f64, unsigned long long> BulkF64;
typedef BulkElement<TensorType::u32, unsigned> BulkU32;
typedef BulkElement<TensorType::s32, unsigned> BulkS32;
typedef BulkElement<TensorType::u64, unsigned long long> BulkU64;
typedef BulkElement<TensorType::s64, unsigned long long> BulkS64;

template <typename How, typename Element>
MUSAPORT_DEVICE void reduce_bulk(unsigned char *to, unsigned char *from, unsigned size) {
  typedef typename Element::Storage Storage;
  const JoinElement join{How::join, Element::type};
  for (unsigned done = 0; done < size; done += sizeof(Storage))
    join(reinterpret_cast<Storage *>(from + done), reinterpret_cast<Storage *>(to + done));
}

} // namespace musaport

#endif

MUSAPORT_TYPE(tile_add, musaport::Joining<musaport::Join::add>)
MUSAPORT_TYPE(tile_min, musaport::Joining<musaport::Join::min>)
MUSAPORT_TYPE(tile_max, musaport::Joining<musaport::Join::max>)
MUSAPORT_TYPE(tile_inc, musaport::Joining<musaport::Join::inc>)
MUSAPORT_TYPE(tile_dec, musaport::Joining<musaport::Join::dec>)
MUSAPORT_TYPE(tile_and, musaport::Joining<musaport::Join::bitAnd>)
MUSAPORT_TYPE(tile_or, musaport::Joining<musaport::Join::bitOr>)
MUSAPORT_TYPE(tile_xor, musaport::Joining<musaport::Join::bitXor>)
MUSAPORT_TYPE(bulk_f16, musaport::BulkF16)
MUSAPORT_TYPE(bulk_bf16, musaport::BulkBf16)
MUSAPORT_TYPE(bulk_f32, musaport::BulkF32)
MUSAPORT_TYPE(bulk_f64, musaport::BulkF64)
MUSAPORT_TYPE(bulk_u32, musaport::BulkU32)
MUSAPORT_TYPE(bulk_s32, musaport::BulkS32)
MUSAPORT_TYPE(bulk_u64, musaport::BulkU64)
MUSAPORT_TYPE(bulk_s64, musaport::BulkS64)
MUSAPORT_EXPORT_TYPED(reduce_tile)
MUSAPORT_EXPORT_TYPED(reduce_bulk)

#include "leave.h"
#endif
