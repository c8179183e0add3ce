// Where a thread stands, and the barriers and fences of a block.
#pragma once

// mcc turns each use of these into a read of the running thread's state.
extern const __device__ uint3 threadIdx __asm__("musaport.threadIdx");
extern const __device__ uint3 blockIdx __asm__("musaport.blockIdx");
extern const __device__ dim3 blockDim __asm__("musaport.blockDim");
extern const __device__ dim3 gridDim __asm__("musaport.gridDim");
extern const __device__ unsigned long musaportResult __asm__("musaport.result");
static constexpr int warpSize = MUSAPORT_CPU_WARP_SIZE;

namespace musaport::cpu {

MUSAPORT_CPU_DEVICE unsigned threadRank() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}
MUSAPORT_CPU_DEVICE unsigned ownLane() {
  return threadRank() % lanesPerGroup;
}

/// Lets other threads run until this one can go on, and gives the result of its wait.
MUSAPORT_CPU_DEVICE unsigned long await(Handover handover) {
  const Handover from = musaportJump(handover.context, handover.store);
  *from.store = from.context;
  return musaportResult;
}

} // namespace musaport::cpu

// Clang has a built-in of this name, which would become NVIDIA's instruction.
#define __syncthreads musaportSyncAllThreads
MUSAPORT_CPU_DEVICE void __syncthreads() {
  musaport::cpu::await(musaportSyncThreads(0));
}

MUSAPORT_CPU_DEVICE int __syncthreads_count(int predicate) {
  return musaport::cpu::await(musaportSyncThreads(predicate));
}
MUSAPORT_CPU_DEVICE int __syncthreads_and(int predicate) {
  return __syncthreads_count(predicate == 0) == 0;
}
MUSAPORT_CPU_DEVICE int __syncthreads_or(int predicate) {
  return __syncthreads_count(predicate) != 0;
}

MUSAPORT_CPU_DEVICE void __threadfence_block() {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}
MUSAPORT_CPU_DEVICE void __threadfence() {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
MUSAPORT_CPU_DEVICE void __threadfence_system() {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

MUSAPORT_CPU_DEVICE void __nanosleep(unsigned) {
  musaportYield();
}
[[noreturn]] MUSAPORT_CPU_DEVICE void __trap() {
  musaportTrap();
}
MUSAPORT_CPU_DEVICE void __brkpt() {
  __builtin_debugtrap();
}

// muThrust names these in code that nothing calls. mcc refuses a call that a kernel can reach.
extern "C" __device__ void *musaGetParameterBuffer(size_t alignment, size_t size);
extern "C" __device__ musaError_t musaLaunchDevice(void *kernel, void *arguments, dim3 grid,
                                                   dim3 block, unsigned sharedBytes,
                                                   musaStream_t stream);
