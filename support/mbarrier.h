// From musaport: PTX's mbarrier, a 64-bit object in shared memory that is changed atomically. A
// phase is complete when no arrival and no byte is pending. The bits are laid out otherwise than
// NVIDIA's, so only lowered PTX may touch the object.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_MBARRIER_H)
#define MUSAPORT_SUPPORT_MBARRIER_H

#include "memory_access.h"

#include "enter.h"
#ifdef __MUSACC__

namespace musaport {

struct MemoryBarrier {
  unsigned long long pending : 20;
  /// The arrivals that each new phase starts with.
  unsigned long long expected : 20;
  /// Wraps, since a copy may be over before its bytes are expected.
  unsigned long long bytes : 23;
  unsigned long long parity : 1;
};

MUSAPORT_DEVICE void mbarrier_init(unsigned long long *object, unsigned count) {
  musaport::atomic_store(object, u64(MemoryBarrier{count, count, 0, 0}));
}

/// Expects more bytes and then arrives. With `drops`, later phases do without these arrivals. The
/// result is the state before.
MUSAPORT_DEVICE unsigned long long mbarrier_arrive(unsigned long long *object, unsigned arrivals,
                                                   unsigned moreBytes, bool drops) {
  __threadfence_block();
  for (unsigned long long seen = musaport::atomic_load(object);;) {
    MemoryBarrier next = musaport::as<MemoryBarrier>(seen);
    next.bytes += moreBytes;
    next.pending -= arrivals;
    next.expected -= drops ? arrivals : 0;
    if (next.pending == 0 && next.bytes == 0 && (arrivals != 0 || moreBytes != 0))
      next = {next.expected, next.expected, 0, next.parity == 0};
    const unsigned long long found = atomicCAS(object, seen, u64(next));
    if (found == seen)
      return seen;
    seen = found;
  }
}

MUSAPORT_DEVICE void mbarrier_expect_tx(unsigned long long *object, unsigned bytes) {
  musaport::mbarrier_arrive(object, 0, bytes, false);
}

MUSAPORT_DEVICE void mbarrier_complete_tx(unsigned long long *object, unsigned bytes) {
  musaport::mbarrier_arrive(object, 0, 0U - bytes, false);
}

MUSAPORT_DEVICE unsigned mbarrier_parity(unsigned long long state) {
  return u32(state >> 63);
}

MUSAPORT_DEVICE unsigned mbarrier_pending_count(unsigned long long state) {
  return musaport::as<MemoryBarrier>(state).pending;
}

/// Whether the phase with this parity is over, and not the current one.
MUSAPORT_DEVICE bool mbarrier_has_completed(const unsigned long long *object, unsigned parity) {
  if (musaport::mbarrier_parity(musaport::atomic_load(object)) == (parity & 1))
    return false;
  __threadfence_block();
  return true;
}

} // namespace musaport

#endif

MUSAPORT_EXPORT(mbarrier_init)
MUSAPORT_EXPORT(mbarrier_arrive)
MUSAPORT_EXPORT(mbarrier_expect_tx)
MUSAPORT_EXPORT(mbarrier_complete_tx)
MUSAPORT_EXPORT(mbarrier_parity)
MUSAPORT_EXPORT(mbarrier_pending_count)
MUSAPORT_EXPORT(mbarrier_has_completed)

#include "leave.h"
#endif
