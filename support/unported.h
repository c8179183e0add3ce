// From musaport: stands for a PTX statement that has no port, so that the rest of its file builds.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_UNPORTED_H)
#define MUSAPORT_SUPPORT_UNPORTED_H

#include "exports.h"

#include <stdio.h>

#include "enter.h"
#ifdef __MUSACC__

namespace musaport {

MUSAPORT_DEVICE void trap_unported(const char *instruction, const char *file, int line) {
  printf("%s:%d: the PTX '%s' has no port to MUSA\n", file, line, instruction);
  __trap();
}

} // namespace musaport

#endif

MUSAPORT_EXPORT(trap_unported)

#include "leave.h"
#endif
