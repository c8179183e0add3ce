// From musaport: a CuTe tensor that holds its own values, for a function that returned a view of
// one of its locals.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_OWNING_TENSOR_H)
#define MUSAPORT_SUPPORT_OWNING_TENSOR_H

#include "exports.h"

#include "enter.h"

template <typename View>
MUSAPORT_INLINE auto musaport_owning_tensor(const View &view) {
  auto owner = make_tensor_like(view);
#pragma unroll
  for (int i = 0; i < size(view); ++i)
    owner(i) = view(i);
  return owner;
}

#include "leave.h"
#endif
