/* The model has no profiler, so these succeed and do nothing. */
#ifndef __MUSA_PROFILER_API_H__
#define __MUSA_PROFILER_API_H__

#include <driver_types.h>

static inline musaError_t musaProfilerStart(void) {
  return musaSuccess;
}
static inline musaError_t musaProfilerStop(void) {
  return musaSuccess;
}

#endif
