// Built-ins of mcc that CUDA has no twin of.
#pragma once

#include <musaport_cpu/threads.h>

#include <musaport/extras/portable_builtins.h>

// clang-format off
MUSAPORT_CPU_DEVICE unsigned __get_laneid() { return musaport::cpu::ownLane(); }
MUSAPORT_CPU_DEVICE unsigned __get_lanemask_lt() { return (1U << __get_laneid()) - 1; }
MUSAPORT_CPU_DEVICE unsigned __get_lanemask_le() { return (2U << __get_laneid()) - 1; }
MUSAPORT_CPU_DEVICE unsigned __get_lanemask_gt() { return ~__get_lanemask_le(); }
MUSAPORT_CPU_DEVICE unsigned __get_lanemask_ge() { return ~__get_lanemask_lt(); }
[[noreturn]] MUSAPORT_CPU_DEVICE void __musa_exit() { musaportExitThread(); }
// clang-format on
