// Asynchronous copies to shared memory. The model makes each copy at once.
#pragma once

#ifdef __MUSACC__
MUSAPORT_CPU_DEVICE void __pipeline_memcpy_async(void *to, const void *from, size_t size,
                                                 size_t zeros = 0) {
  memcpy(to, from, size - zeros);
  memset(static_cast<char *>(to) + size - zeros, 0, zeros);
}
MUSAPORT_CPU_DEVICE void __pipeline_commit() {}
MUSAPORT_CPU_DEVICE void __pipeline_wait_prior(size_t) {}
#endif
