// Cooperative groups: blocks, grids, tiles, and groups of the lanes that are together.
#if defined(__MUSACC__) && !defined(_COOPERATIVE_GROUPS_H_)
#define _COOPERATIVE_GROUPS_H_

#include <musaport_cpu/groups/blocks.h>
#include <musaport_cpu/groups/tiles.h>

namespace cooperative_groups {

// clang-format off
template <typename Group> MUSAPORT_CPU_DEVICE void sync(const Group &group) { group.sync(); }
template <typename Group> MUSAPORT_CPU_DEVICE auto thread_rank(const Group &group) { return group.thread_rank(); }
template <typename Group> MUSAPORT_CPU_DEVICE auto group_size(const Group &group) { return group.size(); }
// clang-format on

} // namespace cooperative_groups

#endif
