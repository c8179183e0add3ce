// From musaport: PTX's cp.async, as a copy that is over when it returns. PTX lets a copy land at
// any time before its wait, so a correct program cannot tell.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_ASYNC_COPY_H)
#define MUSAPORT_SUPPORT_ASYNC_COPY_H

#include "memory_access.h"

#include "enter.h"
#ifdef __MUSACC__

namespace musaport {

/// Writes `size` bytes, which are 4, 8 or 16. The first `present` come from the source, and the
/// rest are zero. No other byte of the source is read, since its array may end there.
MUSAPORT_DEVICE void copy_now(unsigned char *to, const unsigned char *from, unsigned size,
                              unsigned present) {
  if (present < size) {
    for (unsigned i = 0; i < size; ++i)
      to[i] = i < present ? from[i] : 0;
  } else if (size == 16) {
    *reinterpret_cast<Chunk<16>::Type *>(to) = *reinterpret_cast<const Chunk<16>::Type *>(from);
  } else if (size == 8) {
    *reinterpret_cast<Chunk<8>::Type *>(to) = *reinterpret_cast<const Chunk<8>::Type *>(from);
  } else {
    *reinterpret_cast<Chunk<4>::Type *>(to) = *reinterpret_cast<const Chunk<4>::Type *>(from);
  }
}

} // namespace musaport

#endif

MUSAPORT_EXPORT(copy_now)

#include "leave.h"
#endif
