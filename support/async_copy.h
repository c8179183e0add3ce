// From musaport: PTX's cp.async, as a copy that is over when it returns. PTX lets a copy land at
// any time before its wait, so a correct program cannot tell. With MUSAPORT_NATIVE, whole copies
// go to mp_31's own unit.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_ASYNC_COPY_H)
#define MUSAPORT_SUPPORT_ASYNC_COPY_H

#include "memory_access.h"

#include "enter.h"
#ifdef __MUSACC__

namespace musaport {

template <int Size>
MUSAPORT_DEVICE void copy_chunk(unsigned char *to, const unsigned char *from) {
  typedef typename Chunk<Size>::Type Moved;
  *reinterpret_cast<Moved *>(to) = *reinterpret_cast<const Moved *>(from);
}

template <int Size>
MUSAPORT_DEVICE void start_copy(unsigned char *to, const unsigned char *from) {
#ifdef MUSAPORT_USES_MP31_UNITS
  __musa_memcpy_g2s((__attribute__((address_space(3))) void *)to,
                    (const __attribute__((address_space(1))) void *)from, Size, 0);
#else
#ifdef MUSAPORT_CPU_WARP_SIZE
  // Real kernels count on a card's latency, and start copies into memory that others still read.
  musaportAwaitMemory();
#endif
  musaport::copy_chunk<Size>(to, from);
#endif
}

/// Writes `size` bytes, which are 4, 8 or 16. The first `present` come from the source, and the
/// rest are zero. No other byte of the source is read, since its array may end there.
MUSAPORT_DEVICE void copy_async(unsigned char *to, const unsigned char *from, unsigned size,
                                unsigned present) {
  if (present < size) {
    for (unsigned i = 0; i < size; ++i)
      to[i] = i < present ? from[i] : 0;
  } else if (size == 16) {
    musaport::start_copy<16>(to, from);
  } else if (size == 8) {
    musaport::start_copy<8>(to, from);
  } else {
    musaport::start_copy<4>(to, from);
  }
}

MUSAPORT_DEVICE void wait_for_copies() {
#ifdef MUSAPORT_USES_MP31_UNITS
  __musa_memcpy_g2s_wait();
#endif
  musaport::compiler_barrier();
}

/// Both addresses and the size are multiples of 16.
MUSAPORT_DEVICE void copy_bulk(unsigned char *to, const unsigned char *from, unsigned size) {
  for (unsigned done = 0; done < size; done += 16)
    musaport::copy_chunk<16>(to + done, from + done);
}

/// The size is a multiple of 8.
MUSAPORT_DEVICE void clear_bulk(unsigned char *to, unsigned long long size) {
  for (unsigned long long done = 0; done < size; done += 8)
    musaport::store(reinterpret_cast<unsigned long long *>(to + done), 0ULL);
}

} // namespace musaport

#endif

MUSAPORT_EXPORT(copy_async)
MUSAPORT_EXPORT(wait_for_copies)
MUSAPORT_EXPORT(copy_bulk)
MUSAPORT_EXPORT(clear_bulk)

#include "leave.h"
#endif
