// From musaport: PTX's carry flag, where it passes from one function to another. C++ has no
// variable of a thread's own that outlives a call, so each thread has a byte of shared memory.
// Within one chain, a compiler keeps it in a register.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_CARRY_H)
#define MUSAPORT_SUPPORT_CARRY_H

#include "warp.h"

#include "enter.h"
#ifdef __MUSACC__

namespace musaport {

MUSAPORT_DEVICE unsigned char &own_carry_flag() {
  __shared__ unsigned char flags[1024];
  return flags[musaport::thread_rank()];
}

MUSAPORT_DEVICE bool carry_flag() {
  return musaport::own_carry_flag() != 0;
}

MUSAPORT_DEVICE void set_carry_flag(bool flag) {
  musaport::own_carry_flag() = flag;
}

} // namespace musaport

#endif

MUSAPORT_EXPORT(carry_flag)
MUSAPORT_EXPORT(set_carry_flag)

#include "leave.h"
#endif
