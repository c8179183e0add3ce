// A group's copy to shared memory. The model makes it at once, and a wait is the group's barrier.
#if defined(__MUSACC__) && !defined(_COOPERATIVE_GROUPS_MEMCPY_ASYNC)
#define _COOPERATIVE_GROUPS_MEMCPY_ASYNC

#include <cooperative_groups.h>

namespace cooperative_groups {

template <typename Group, typename T>
MUSAPORT_CPU_DEVICE void memcpy_async(const Group &group, T *to, const T *from, size_t bytes) {
  const size_t share = (bytes + group.size() - 1) / group.size();
  const size_t first = share * group.thread_rank();
  if (first < bytes)
    memcpy(reinterpret_cast<char *>(to) + first, reinterpret_cast<const char *>(from) + first,
           min(share, bytes - first));
}

template <typename Group, typename T>
MUSAPORT_CPU_DEVICE void memcpy_async(const Group &group, T *to, size_t toCount, const T *from,
                                      size_t fromCount) {
  memcpy_async(group, to, from, min(toCount, fromCount) * sizeof(T));
}

template <unsigned stages = 0, typename Group>
MUSAPORT_CPU_DEVICE void wait_prior(const Group &group) {
  group.sync();
}

template <typename Group>
MUSAPORT_CPU_DEVICE void wait(const Group &group) {
  group.sync();
}

} // namespace cooperative_groups

#endif
