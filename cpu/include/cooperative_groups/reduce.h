#if defined(__MUSACC__) && !defined(_COOPERATIVE_GROUPS_REDUCE_H)
#define _COOPERATIVE_GROUPS_REDUCE_H

#include <cooperative_groups.h>

namespace cooperative_groups {

// clang-format off
#define MUSAPORT_CPU_OPERATION(name, value) \
  template <typename T> struct name { MUSAPORT_CPU_MEMBER T operator()(T a, T b) const { return value; } };
MUSAPORT_CPU_OPERATION(plus, a + b)
MUSAPORT_CPU_OPERATION(less, b < a ? b : a)
MUSAPORT_CPU_OPERATION(greater, a < b ? b : a)
MUSAPORT_CPU_OPERATION(bit_and, a & b)
MUSAPORT_CPU_OPERATION(bit_or, a | b)
MUSAPORT_CPU_OPERATION(bit_xor, a ^ b)
#undef MUSAPORT_CPU_OPERATION
// clang-format on

template <typename T, typename Combine = plus<T>>
MUSAPORT_CPU_DEVICE auto inclusive_scan(const ExchangingGroup &group, T value,
                                        Combine combine = {}) {
  decltype(combine(value, value)) total = value;
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const auto before = group.shfl_up(total, distance);
    if (group.thread_rank() >= distance)
      total = combine(before, total);
  }
  return total;
}

template <typename T, typename Combine = plus<T>>
MUSAPORT_CPU_DEVICE auto exclusive_scan(const ExchangingGroup &group, T value,
                                        Combine combine = {}) {
  const auto before = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() > 0 ? before : decltype(before){};
}

template <typename T, typename Combine>
MUSAPORT_CPU_DEVICE auto reduce(const ExchangingGroup &group, T value, Combine combine) {
  return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

} // namespace cooperative_groups

#endif
