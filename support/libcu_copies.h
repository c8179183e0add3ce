// From musaport: libcu++'s barrier for a block, and the bulk copies of its namespace `device`. They
// are emulated as their PTX is, so lowered PTX may share the barrier. NVIDIA's cards keep libcu++.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_LIBCU_COPIES_H)
#define MUSAPORT_SUPPORT_LIBCU_COPIES_H

#include "async_copy.h"
#include "mbarrier.h"
#include "tensor_copy.h"

extern "C++" {
#include <musa/barrier>
}
#include <stdint.h>

#if defined(MUSAPORT_KEEPS_ASM) || !defined(__MUSACC__)
namespace musaport_libcu = ::musa;
#else

#include "enter.h"

namespace musaport {

/// Calls the toolkit's memcpy_async. The call is unqualified so that the pipeline argument leads to
/// it, even where <musa/pipeline> is included after this header.
template <typename... Arguments>
MUSAPORT_DEVICE auto copy_in_pipeline(Arguments &&...arguments) {
  return memcpy_async(arguments...);
}

} // namespace musaport

namespace musaport_libcu {

/// Barriers of other scopes, or with a completion function, stay the toolkit's: no bulk copy can
/// complete on them.
template <::musa::thread_scope Scope, typename... Completion>
class barrier : public ::musa::barrier<Scope, Completion...> {
public:
  using ::musa::barrier<Scope, Completion...>::barrier;
};

template <>
class barrier<::musa::thread_scope_block> {
public:
  using arrival_token = uint64_t;

  barrier() = default;
  barrier(const barrier &) = delete;
  barrier &operator=(const barrier &) = delete;
  MUSAPORT_DEVICE barrier(long long count) { init(this, count); }

  friend MUSAPORT_DEVICE void init(barrier *fresh, long long count) {
    musaport::mbarrier_init(&fresh->object, unsigned(count));
  }
  static MUSAPORT_INLINE constexpr long max() { return (1 << 20) - 1; }

  MUSAPORT_DEVICE arrival_token arrive(long long count = 1) {
    return musaport::mbarrier_arrive(&object, unsigned(count), 0, false);
  }
  MUSAPORT_DEVICE void wait_parity(bool parity) const {
    while (!musaport::mbarrier_has_completed(&object, parity)) {
    }
  }
  MUSAPORT_DEVICE void wait(arrival_token &&token) const {
    wait_parity(musaport::mbarrier_parity(token) != 0);
  }
  MUSAPORT_DEVICE void arrive_and_wait() { wait(arrive()); }
  MUSAPORT_DEVICE void arrive_and_drop() { musaport::mbarrier_arrive(&object, 1, 0, true); }

  unsigned long long object;
};

using BlockBarrier = barrier<::musa::thread_scope_block>;

// A copy that is bound to a barrier is over when it returns, and so before its thread arrives.
template <typename Group, typename Size, ::musa::thread_scope Scope, typename... Completion>
MUSAPORT_DEVICE void memcpy_async(const Group &group, void *to, const void *from, Size size,
                                  barrier<Scope, Completion...> &) {
  for (size_t i = group.thread_rank(); i < size_t(size); i += group.size())
    static_cast<unsigned char *>(to)[i] = static_cast<const unsigned char *>(from)[i];
}

template <typename Size, ::musa::thread_scope Scope, typename... Completion>
MUSAPORT_DEVICE void memcpy_async(void *to, const void *from, Size size,
                                  barrier<Scope, Completion...> &) {
  for (size_t i = 0; i < size_t(size); ++i)
    static_cast<unsigned char *>(to)[i] = static_cast<const unsigned char *>(from)[i];
}

template <typename Group, typename To, typename From, typename Size, typename Pipeline,
          typename = decltype(&Pipeline::producer_commit)>
MUSAPORT_DEVICE auto memcpy_async(const Group &group, To *to, From *from, Size size,
                                  Pipeline &pipeline) {
  return musaport::copy_in_pipeline(group, to, from, size, pipeline);
}

template <typename To, typename From, typename Size, typename Pipeline,
          typename = decltype(&Pipeline::producer_commit)>
MUSAPORT_DEVICE auto memcpy_async(To *to, From *from, Size size, Pipeline &pipeline) {
  return musaport::copy_in_pipeline(to, from, size, pipeline);
}

namespace device {

MUSAPORT_DEVICE uint64_t *barrier_native_handle(BlockBarrier &bar) {
  return reinterpret_cast<uint64_t *>(&bar.object);
}

MUSAPORT_DEVICE void barrier_expect_tx(BlockBarrier &bar, long long bytes) {
  musaport::mbarrier_expect_tx(&bar.object, unsigned(bytes));
}

MUSAPORT_DEVICE uint64_t barrier_arrive_tx(BlockBarrier &bar, long long count, long long bytes) {
  return musaport::mbarrier_arrive(&bar.object, unsigned(count), unsigned(bytes), false);
}

namespace experimental {

MUSAPORT_DEVICE void cp_async_bulk_global_to_shared(void *to, const void *from, unsigned size,
                                                    BlockBarrier &bar) {
  musaport::copy_bulk(static_cast<unsigned char *>(to), static_cast<const unsigned char *>(from),
                      size);
  musaport::mbarrier_complete_tx(&bar.object, size);
}

MUSAPORT_DEVICE void cp_async_bulk_shared_to_global(void *to, const void *from, unsigned size) {
  musaport::copy_bulk(static_cast<unsigned char *>(to), static_cast<const unsigned char *>(from),
                      size);
}

template <typename... Coordinates>
MUSAPORT_DEVICE void musaport_load(void *box, const void *map, BlockBarrier &bar,
                                   Coordinates... corner) {
  const musaport::Tile tile = musaport::tile(static_cast<const unsigned char *>(map), corner...);
  musaport::mbarrier_complete_tx(&bar.object,
                                 musaport::load_tile(tile, static_cast<unsigned char *>(box)));
}

template <typename... Coordinates>
MUSAPORT_DEVICE void musaport_store(const void *box, const void *map, Coordinates... corner) {
  musaport::store_tile(musaport::tile(static_cast<const unsigned char *>(map), corner...),
                       static_cast<unsigned char *>(const_cast<void *>(box)));
}

MUSAPORT_DEVICE void cp_async_bulk_tensor_1d_global_to_shared(void *box, const void *map, int x,
                                                              BlockBarrier &bar) {
  musaport_load(box, map, bar, x);
}

MUSAPORT_DEVICE void cp_async_bulk_tensor_1d_shared_to_global(const void *map, int x,
                                                              const void *box) {
  musaport_store(box, map, x);
}

MUSAPORT_DEVICE void cp_async_bulk_tensor_2d_global_to_shared(void *box, const void *map, int x,
                                                              int y, BlockBarrier &bar) {
  musaport_load(box, map, bar, x, y);
}

MUSAPORT_DEVICE void cp_async_bulk_tensor_2d_shared_to_global(const void *map, int x, int y,
                                                              const void *box) {
  musaport_store(box, map, x, y);
}

MUSAPORT_DEVICE void cp_async_bulk_tensor_3d_global_to_shared(void *box, const void *map, int x,
                                                              int y, int z, BlockBarrier &bar) {
  musaport_load(box, map, bar, x, y, z);
}

MUSAPORT_DEVICE void cp_async_bulk_tensor_3d_shared_to_global(const void *map, int x, int y, int z,
                                                              const void *box) {
  musaport_store(box, map, x, y, z);
}

MUSAPORT_DEVICE void cp_async_bulk_tensor_4d_global_to_shared(void *box, const void *map, int x,
                                                              int y, int z, int u,
                                                              BlockBarrier &bar) {
  musaport_load(box, map, bar, x, y, z, u);
}

MUSAPORT_DEVICE void cp_async_bulk_tensor_4d_shared_to_global(const void *map, int x, int y, int z,
                                                              int u, const void *box) {
  musaport_store(box, map, x, y, z, u);
}

MUSAPORT_DEVICE void cp_async_bulk_tensor_5d_global_to_shared(void *box, const void *map, int x,
                                                              int y, int z, int u, int v,
                                                              BlockBarrier &bar) {
  musaport_load(box, map, bar, x, y, z, u, v);
}

MUSAPORT_DEVICE void cp_async_bulk_tensor_5d_shared_to_global(const void *map, int x, int y, int z,
                                                              int u, int v, const void *box) {
  musaport_store(box, map, x, y, z, u, v);
}

MUSAPORT_DEVICE void fence_proxy_async_shared_cta() {
  __threadfence_block();
}

MUSAPORT_DEVICE void cp_async_bulk_commit_group() {
  musaport::compiler_barrier();
}

template <int Pending>
MUSAPORT_DEVICE void cp_async_bulk_wait_group_read() {
  musaport::compiler_barrier();
}

} // namespace experimental

template <typename Size>
MUSAPORT_DEVICE void memcpy_async_tx(void *to, const void *from, Size size, BlockBarrier &bar) {
  experimental::cp_async_bulk_global_to_shared(to, from, unsigned(size_t(size)), bar);
}

} // namespace device
} // namespace musaport_libcu

#include "leave.h"
#endif
#endif
