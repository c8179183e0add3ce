// From musaport: PTX's 16 named barriers, as counters in shared memory. As in PTX, a barrier counts
// whole warps. Shared memory starts with any values, so a kernel that uses one must first call
// musaport_prepare_barriers() with all its threads. The port adds that call where it sees the
// kernel.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_NAMED_BARRIERS_H)
#define MUSAPORT_SUPPORT_NAMED_BARRIERS_H

#include "memory_access.h"
#include "warp.h"

#include "enter.h"
#ifdef __MUSACC__

namespace musaport {

/// Its size keeps dynamic shared memory as well aligned as it is without this.
struct alignas(128) NamedBarriers {
  /// Tells a forgotten preparation, unless an earlier kernel has left this value here.
  static constexpr unsigned prepared = 0x6D757361;

  unsigned mark;
  /// From the lowest bit up: the warps that have arrived (5 bits) and their votes (10), the votes
  /// of the last complete round (11), and the number of the round (6).
  unsigned words[16];
};

MUSAPORT_DEVICE NamedBarriers &named_barriers() {
  __shared__ NamedBarriers all;
  return all;
}

MUSAPORT_DEVICE void prepare_barriers() {
#ifndef MUSAPORT_KEEPS_ASM
  if (musaport::thread_rank() == 0)
    musaport::named_barriers() = {NamedBarriers::prepared, {}};
  __syncthreads();
#endif
}

MUSAPORT_DEVICE unsigned block_threads() {
  return blockDim.x * blockDim.y * blockDim.z;
}

/// Adds one warp to a barrier, and gives the number of the round that it is in.
MUSAPORT_DEVICE unsigned add_warp(unsigned *word, unsigned threads, unsigned ownVotes) {
  for (unsigned seen = musaport::atomic_load(word);;) {
    const unsigned warps = (seen & 31) + 1;
    const unsigned votes = (seen >> 5 & 1023) + ownVotes;
    const unsigned round = seen >> 26;
    const unsigned next = 32 * warps < threads ? seen >> 15 << 15 | votes << 5 | warps
                                               : (round + 1) << 26 | votes << 15;
    const unsigned found = atomicCAS(word, seen, next);
    if (found == seen)
      return round;
    seen = found;
  }
}

/// One lane arrives for its warp, once the others are there. All get the number of the round.
MUSAPORT_DEVICE unsigned barrier_arrive(unsigned id, unsigned threads, bool vote = false) {
  NamedBarriers &all = musaport::named_barriers();
  if (all.mark != NamedBarriers::prepared)
    __trap();
  __threadfence_block();
  const unsigned votes = u32(__popc(__ballot_sync(0xFFFFFFFFU, vote)));
  const unsigned leader = musaport::first_lane(0xFFFFFFFFU);
  const unsigned round =
      lane_id() == leader ? musaport::add_warp(all.words + id % 16, threads, votes) : 0;
  return __shfl_sync(0xFFFFFFFFU, round, s32(leader), 32);
}

/// Gives the barrier's word once that round is over.
MUSAPORT_DEVICE unsigned wait_for_round(unsigned id, unsigned round) {
  unsigned word;
  do
    word = musaport::atomic_load(musaport::named_barriers().words + id % 16);
  while (word >> 26 == round);
  __threadfence_block();
  return word;
}

// If no thread of the program arrives without waiting, a barrier for all threads is the block's
// own.

MUSAPORT_DEVICE void barrier_sync(unsigned id, unsigned threads, bool mayMeetArrivals) {
  if (!mayMeetArrivals && threads >= musaport::block_threads())
    __syncthreads();
  else
    musaport::wait_for_round(id, musaport::barrier_arrive(id, threads));
}

MUSAPORT_DEVICE unsigned barrier_count(unsigned id, unsigned threads, bool mayMeetArrivals,
                                       bool vote) {
  if (!mayMeetArrivals && threads >= musaport::block_threads())
    return u32(__syncthreads_count(vote));
  const unsigned round = musaport::barrier_arrive(id, threads, vote);
  const unsigned word = musaport::wait_for_round(id, round);
  // Other warps have completed a further round meanwhile, so the votes of ours are lost.
  if (word >> 26 != (round + 1) % 64)
    __trap();
  return word >> 15 & 2047;
}

} // namespace musaport

#endif

MUSAPORT_EXPORT(prepare_barriers)
MUSAPORT_EXPORT(block_threads)
MUSAPORT_EXPORT(barrier_arrive)
MUSAPORT_EXPORT(barrier_sync)
MUSAPORT_EXPORT(barrier_count)

#include "leave.h"
#endif
