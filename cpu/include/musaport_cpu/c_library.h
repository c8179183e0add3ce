// The part of the C library that device code may call.
#pragma once

#include <assert.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

extern "C" {
__device__ int printf(const char *format, ...) __attribute__((format(printf, 1, 2)));
__device__ void *malloc(size_t size) __asm__("musaportDeviceMalloc");
__device__ void free(void *pointer) __asm__("musaportDeviceFree");
__device__ void __assert_fail(const char *condition, const char *file, unsigned line,
                              const char *function) __asm__("musaportAssertFail")
    __attribute__((noreturn));
}

MUSAPORT_CPU_DEVICE void *memcpy(void *to, const void *from, size_t size) {
  return __builtin_memcpy(to, from, size);
}
MUSAPORT_CPU_DEVICE void *memset(void *to, int value, size_t size) {
  return __builtin_memset(to, value, size);
}
MUSAPORT_CPU_DEVICE long long clock64() {
  return musaportClock();
}
MUSAPORT_CPU_DEVICE clock_t clock() {
  return musaportClock();
}

// After the device's malloc, which Clang's <new> needs.
#include <cmath>
#include <cstdlib>
#include <initializer_list>
#include <math.h>
#include <new>
#include <type_traits>

namespace std {
using ::memcpy;
using ::memset;
using ::printf;
} // namespace std
