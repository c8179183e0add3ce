// From musaport: PTX's 16 named barriers, those of its warpgroups and that of a cluster of one
// block, as counters in shared memory. As in PTX, a barrier counts whole warps, and waits for none
// that has exited. Shared memory starts with any values, so a kernel that uses one must start with
// musaport_prepare_barriers(), which also notes each thread's exit. The port adds that where it
// sees the kernel.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_NAMED_BARRIERS_H)
#define MUSAPORT_SUPPORT_NAMED_BARRIERS_H

#include "memory_access.h"
#include "warp.h"

#include "enter.h"
#ifdef __MUSACC__

namespace musaport {

/// Its size keeps dynamic shared memory as well aligned as it is without this. Swizzles need 1 KiB.
struct alignas(128) NamedBarriers {
  /// Tells a forgotten preparation, unless an earlier kernel has left this value here.
  static constexpr unsigned prepared = 0x6D757361;
  /// Where the words go on after those of the named barriers. The rest only fill the size.
  static constexpr unsigned ofCluster = 16, ofFirstWarpgroup = 17, inUse = 25;

  unsigned mark;
  /// A bit for each warp that has exited, or that the block does not have.
  unsigned goneWarps;
  /// A byte for each warp, which counts its threads that have exited.
  unsigned exits[8];
  /// From the lowest bit up: the number of warps that have arrived (5 bits) and their votes (10),
  /// the votes of the last complete round (11), the number of the round (6), and a bit for each
  /// warp that has arrived.
  unsigned long long words[123];
};

MUSAPORT_DEVICE NamedBarriers &named_barriers() {
  __shared__ NamedBarriers all;
  return all;
}

MUSAPORT_DEVICE unsigned block_threads() {
  return blockDim.x * blockDim.y * blockDim.z;
}

/// Lives as long as a thread runs its kernel.
struct BarrierUser {
  MUSAPORT_DEVICE BarrierUser() {
    if (musaport::thread_rank() == 0) {
      const unsigned lastWarp = (musaport::block_threads() - 1) / 32;
      NamedBarriers &all = musaport::named_barriers();
      all.mark = NamedBarriers::prepared;
      all.goneWarps = 0xFFFFFFFEU << lastWarp;
      for (unsigned &counts : all.exits)
        counts = 0;
      for (unsigned i = 0; i < NamedBarriers::inUse; ++i)
        all.words[i] = 0;
    }
    __syncthreads();
  }

  MUSAPORT_DEVICE ~BarrierUser() {
    NamedBarriers &all = musaport::named_barriers();
    const unsigned warp = musaport::thread_rank() / 32;
    const unsigned rest = musaport::block_threads() - 32 * warp;
    __threadfence_block();
    const unsigned before =
        atomicAdd(all.exits + warp / 4, 1U << warp % 4 * 8) >> warp % 4 * 8 & 255;
    if (before + 1 == (rest < 32 ? rest : 32))
      atomicOr(&all.goneWarps, 1U << warp);
  }
};

MUSAPORT_DEVICE unsigned round_of(unsigned long long word) {
  return u32(word >> 26 & 63);
}

/// The word of a barrier whose round has ended with these votes.
MUSAPORT_DEVICE unsigned long long next_round(unsigned long long word, unsigned votes) {
  return (musaport::round_of(word) + 1) << 26 | votes << 15;
}

/// Adds one warp to a barrier, and gives the number of the round that it is in.
MUSAPORT_DEVICE unsigned add_warp(unsigned long long *word, unsigned threads, unsigned ownVotes) {
  const unsigned long long own = 1ULL << (32 + musaport::thread_rank() / 32);
  for (unsigned long long seen = musaport::atomic_load(word);;) {
    const unsigned warps = u32(seen & 31) + 1;
    const unsigned votes = u32(seen >> 5 & 1023) + ownVotes;
    const unsigned long long next = 32 * warps < threads
                                        ? seen >> 15 << 15 | own | votes << 5 | warps
                                        : musaport::next_round(seen, votes);
    const unsigned long long found = atomicCAS(word, seen, next);
    if (found == seen)
      return musaport::round_of(seen);
    seen = found;
  }
}

/// One lane arrives for its warp, once the others are there. All get the number of the round.
MUSAPORT_DEVICE unsigned arrive_at(unsigned index, unsigned threads, bool vote = false) {
  NamedBarriers &all = musaport::named_barriers();
  if (all.mark != NamedBarriers::prepared)
    __trap();
  __threadfence_block();
  const unsigned votes = u32(__popc(__ballot_sync(0xFFFFFFFFU, vote)));
  const unsigned leader = musaport::first_lane(0xFFFFFFFFU);
  const unsigned round =
      lane_id() == leader ? musaport::add_warp(all.words + index, threads, votes) : 0;
  return __shfl_sync(0xFFFFFFFFU, round, s32(leader), 32);
}

/// Gives the barrier's word once that round is over. A waiting thread ends the round itself when
/// each warp that has not arrived has exited.
MUSAPORT_DEVICE unsigned long long wait_for_round(unsigned index, unsigned round) {
  NamedBarriers &all = musaport::named_barriers();
  unsigned long long word;
  while (musaport::round_of(word = musaport::atomic_load(all.words + index)) == round)
    if ((u32(word >> 32) | musaport::atomic_load(&all.goneWarps)) == 0xFFFFFFFFU)
      atomicCAS(all.words + index, word, musaport::next_round(word, u32(word >> 5 & 1023)));
  __threadfence_block();
  return word;
}

MUSAPORT_DEVICE void barrier_arrive(unsigned id, unsigned threads) {
  musaport::arrive_at(id % 16, threads);
}

MUSAPORT_DEVICE void barrier_warpgroup() {
  const unsigned index = NamedBarriers::ofFirstWarpgroup + musaport::thread_rank() / 128;
  musaport::wait_for_round(index, musaport::arrive_at(index, 128));
}

MUSAPORT_DEVICE void barrier_cluster_arrive() {
  musaport::arrive_at(NamedBarriers::ofCluster, musaport::block_threads());
}

/// A warp's bit stays in the word until the round that it has arrived in is over.
MUSAPORT_DEVICE void barrier_cluster_wait() {
  const unsigned long long word =
      musaport::atomic_load(musaport::named_barriers().words + NamedBarriers::ofCluster);
  if ((word >> (32 + musaport::thread_rank() / 32) & 1) != 0)
    musaport::wait_for_round(NamedBarriers::ofCluster, musaport::round_of(word));
  __threadfence_block();
}

// If no thread of the program arrives without waiting, a barrier for all threads is the block's
// own.

MUSAPORT_DEVICE void barrier_sync(unsigned id, unsigned threads, bool mayMeetArrivals) {
  if (!mayMeetArrivals && threads >= musaport::block_threads())
    __syncthreads();
  else
    musaport::wait_for_round(id % 16, musaport::arrive_at(id % 16, threads));
}

MUSAPORT_DEVICE unsigned barrier_count(unsigned id, unsigned threads, bool mayMeetArrivals,
                                       bool vote) {
  if (!mayMeetArrivals && threads >= musaport::block_threads())
    return u32(__syncthreads_count(vote));
  const unsigned round = musaport::arrive_at(id % 16, threads, vote);
  const unsigned long long word = musaport::wait_for_round(id % 16, round);
  // Other warps have completed a further round meanwhile, so the votes of ours are lost.
  if (musaport::round_of(word) != (round + 1) % 64)
    __trap();
  return u32(word >> 15 & 2047);
}

// __syncthreads and its kin are barrier 0. These take their place where a warp may arrive at that
// barrier without waiting, which the block's own barrier would not notice.

#ifdef MUSAPORT_KEEPS_ASM
constexpr bool emulatesBarrierZero = false;
#else
constexpr bool emulatesBarrierZero = true;
#endif

MUSAPORT_DEVICE void barrier_zero() {
  musaport::barrier_sync(0, musaport::block_threads(), emulatesBarrierZero);
}
MUSAPORT_DEVICE int barrier_zero_count(int vote) {
  return s32(musaport::barrier_count(0, musaport::block_threads(), emulatesBarrierZero, vote != 0));
}
MUSAPORT_DEVICE int barrier_zero_and(int vote) {
  return musaport::barrier_zero_count(vote == 0) == 0;
}
MUSAPORT_DEVICE int barrier_zero_or(int vote) {
  return musaport::barrier_zero_count(vote) != 0;
}

} // namespace musaport

#endif

#if defined(__MUSACC__) && !defined(MUSAPORT_KEEPS_ASM)
using musaport_barrier_user_t = musaport::BarrierUser;
#define musaport_prepare_barriers() const musaport_barrier_user_t musaport_barrier_user
#else
#define musaport_prepare_barriers() static_cast<void>(0)
#endif

MUSAPORT_EXPORT(block_threads)
MUSAPORT_EXPORT(barrier_arrive)
MUSAPORT_EXPORT(barrier_warpgroup)
MUSAPORT_EXPORT(barrier_cluster_arrive)
MUSAPORT_EXPORT(barrier_cluster_wait)
MUSAPORT_EXPORT(barrier_sync)
MUSAPORT_EXPORT(barrier_count)
MUSAPORT_EXPORT(barrier_zero)
MUSAPORT_EXPORT(barrier_zero_count)
MUSAPORT_EXPORT(barrier_zero_and)
MUSAPORT_EXPORT(barrier_zero_or)

#include "leave.h"
#endif
