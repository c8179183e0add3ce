// From musaport: PTX's threads and warps. A warp has 32 threads, whatever warpSize says.
#if defined(__cplusplus) && !defined(MUSAPORT_SUPPORT_WARP_H)
#define MUSAPORT_SUPPORT_WARP_H

#include "bits.h"

#include "enter.h"
#ifdef __MUSACC__

namespace musaport {

MUSAPORT_DEVICE unsigned thread_rank() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

MUSAPORT_DEVICE unsigned lane_id() {
  return musaport::thread_rank() % 32;
}

// PTX promises only that a block's warps have different numbers.
MUSAPORT_DEVICE unsigned warp_id() {
  return musaport::thread_rank() / 32;
}

MUSAPORT_DEVICE void exit_thread() {
#ifdef __NVCC__
  asm volatile("exit;");
#else
  __musa_exit(); // musaport-ignore: unsupported-api -- on the way back, nvcc takes the asm
#endif
}

MUSAPORT_DEVICE unsigned lowest_lane(unsigned lanes) {
  return u32(__ffs(s32(lanes)) - 1);
}

/// Waits for the lanes of `mask`, and gives the lowest that has not exited.
MUSAPORT_DEVICE unsigned first_lane(unsigned mask) {
  return musaport::lowest_lane(__ballot_sync(mask, 1));
}

enum class Shuffle { up, down, bfly, idx };

struct ShuffleSource {
  int lane;
  bool isInRange;
};

/// The lane that shfl reads. `bounds` holds the last lane, and from bit 8 the mask of a segment.
MUSAPORT_DEVICE ShuffleSource shuffle_source(Shuffle mode, unsigned distance, unsigned bounds) {
  const int lane = s32(lane_id());
  const int by = s32(distance & 31);
  const int segment = s32(bounds >> 8 & 31);
  const int limit = (lane & segment) | (s32(bounds & 31) & ~segment);
  const int source = mode == Shuffle::up     ? lane - by
                     : mode == Shuffle::down ? lane + by
                     : mode == Shuffle::bfly ? lane ^ by
                                             : (lane & segment) | (by & ~segment);
  const bool isInRange = mode == Shuffle::up ? source >= limit : source <= limit;
  return {isInRange ? source : lane, isInRange};
}

// The same as a lane, or -1 where it is out of range.
MUSAPORT_DEVICE int shuffle_source_up(unsigned distance, unsigned bounds) {
  const ShuffleSource source = shuffle_source(Shuffle::up, distance, bounds);
  return source.isInRange ? source.lane : -1;
}
MUSAPORT_DEVICE int shuffle_source_down(unsigned distance, unsigned bounds) {
  const ShuffleSource source = shuffle_source(Shuffle::down, distance, bounds);
  return source.isInRange ? source.lane : -1;
}
MUSAPORT_DEVICE int shuffle_source_bfly(unsigned distance, unsigned bounds) {
  const ShuffleSource source = shuffle_source(Shuffle::bfly, distance, bounds);
  return source.isInRange ? source.lane : -1;
}
MUSAPORT_DEVICE int shuffle_source_idx(unsigned distance, unsigned bounds) {
  const ShuffleSource source = shuffle_source(Shuffle::idx, distance, bounds);
  return source.isInRange ? source.lane : -1;
}

MUSAPORT_DEVICE int lane_or_own(int source) {
  return source >= 0 ? source : s32(lane_id());
}

// The special registers %tid, %ntid, %ctaid and %nctaid.
MUSAPORT_DEVICE unsigned tid_x() {
  return threadIdx.x;
}
MUSAPORT_DEVICE unsigned tid_y() {
  return threadIdx.y;
}
MUSAPORT_DEVICE unsigned tid_z() {
  return threadIdx.z;
}
MUSAPORT_DEVICE unsigned ntid_x() {
  return blockDim.x;
}
MUSAPORT_DEVICE unsigned ntid_y() {
  return blockDim.y;
}
MUSAPORT_DEVICE unsigned ntid_z() {
  return blockDim.z;
}
MUSAPORT_DEVICE unsigned ctaid_x() {
  return blockIdx.x;
}
MUSAPORT_DEVICE unsigned ctaid_y() {
  return blockIdx.y;
}
MUSAPORT_DEVICE unsigned ctaid_z() {
  return blockIdx.z;
}
MUSAPORT_DEVICE unsigned nctaid_x() {
  return gridDim.x;
}
MUSAPORT_DEVICE unsigned nctaid_y() {
  return gridDim.y;
}
MUSAPORT_DEVICE unsigned nctaid_z() {
  return gridDim.z;
}

} // namespace musaport

#endif

MUSAPORT_EXPORT(lane_id)
MUSAPORT_EXPORT(warp_id)
MUSAPORT_EXPORT(exit_thread)
MUSAPORT_EXPORT(first_lane)
MUSAPORT_EXPORT(lane_or_own)
MUSAPORT_EXPORT(shuffle_source_up)
MUSAPORT_EXPORT(shuffle_source_down)
MUSAPORT_EXPORT(shuffle_source_bfly)
MUSAPORT_EXPORT(shuffle_source_idx)
MUSAPORT_EXPORT(tid_x)
MUSAPORT_EXPORT(tid_y)
MUSAPORT_EXPORT(tid_z)
MUSAPORT_EXPORT(ntid_x)
MUSAPORT_EXPORT(ntid_y)
MUSAPORT_EXPORT(ntid_z)
MUSAPORT_EXPORT(ctaid_x)
MUSAPORT_EXPORT(ctaid_y)
MUSAPORT_EXPORT(ctaid_z)
MUSAPORT_EXPORT(nctaid_x)
MUSAPORT_EXPORT(nctaid_y)
MUSAPORT_EXPORT(nctaid_z)

MUSAPORT_INTRINSIC(shfl_sync)
MUSAPORT_INTRINSIC(shfl_up_sync)
MUSAPORT_INTRINSIC(shfl_down_sync)
MUSAPORT_INTRINSIC(shfl_xor_sync)
MUSAPORT_INTRINSIC(all_sync)
MUSAPORT_INTRINSIC(any_sync)
MUSAPORT_INTRINSIC(ballot_sync)
MUSAPORT_INTRINSIC(activemask)
MUSAPORT_INTRINSIC(syncwarp)
MUSAPORT_INTRINSIC(syncthreads)
MUSAPORT_INTRINSIC(syncthreads_count)
MUSAPORT_INTRINSIC(syncthreads_and)
MUSAPORT_INTRINSIC(syncthreads_or)
MUSAPORT_INTRINSIC(trap)
MUSAPORT_INTRINSIC(brkpt)
MUSAPORT_LIBRARY(clock64)

#include "leave.h"
#endif
