// Built-ins of mcc that have a plain meaning on NVIDIA GPUs.
#pragma once

#include <musaport/extras/portable_builtins.h>

#define MUSAPORT_LANE_REGISTER(name)                                                               \
  template <typename = void>                                                                       \
  __device__ inline unsigned __get_##name() {                                                      \
    unsigned value;                                                                                \
    asm("mov.u32 %0, %%" #name ";" : "=r"(value));                                                 \
    return value;                                                                                  \
  }
MUSAPORT_LANE_REGISTER(laneid)
MUSAPORT_LANE_REGISTER(lanemask_lt)
MUSAPORT_LANE_REGISTER(lanemask_le)
MUSAPORT_LANE_REGISTER(lanemask_gt)
MUSAPORT_LANE_REGISTER(lanemask_ge)
#undef MUSAPORT_LANE_REGISTER

/// Ends the calling thread.
template <typename = void>
__device__ inline void __musa_exit() {
  asm volatile("exit;");
}
