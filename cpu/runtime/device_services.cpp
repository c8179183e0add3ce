// The smaller services that device code gets from the runtime.

#include "allocations.h"
#include "block.h"
#include "errors.h"

#include <cstdio>
#include <cstring>
#include <mutex>

using namespace musaport::cpu;

namespace {

/// A thread that spins on several addresses never repeats itself, but must still let others run.
constexpr unsigned atomicsPerTurn = 1024;
__thread unsigned atomicsDone = 0;

} // namespace

// Lanes take turns at each volatile access. That keeps a warp in step, as older code expects of it.
void musaportAfterVolatile(const void *address, unsigned long value) {
  Block::running().isRepeat(address, value);
  Block::running().yield();
}

void musaportAfterAtomic(const void *address, unsigned long value) {
  if (Block::running().isRepeat(address, value) || ++atomicsDone % atomicsPerTurn == 0)
    Block::running().yield();
}

// What the thread has read since its last fence is unknown, so this counts as progress.
void musaportAfterFence() {
  musaportAfterAtomic(nullptr, atomicsDone);
}

void musaportYield() {
  Block::running().yield();
}

void musaportAwaitMemory() {
  musaportAfterVolatile(nullptr, ++atomicsDone);
}

unsigned musaportActiveMask() {
  return Block::running().activeMask(__builtin_return_address(0));
}

int musaportIsCooperative() {
  return Block::running().grid().launch().isCooperative ? 1 : 0;
}

void musaportSyncBlocks() {
  Block &block = Block::running();
  if (musaportIsCooperative() == 0)
    block.fail(musaErrorLaunchFailure, "a barrier of the grid needs musaLaunchCooperativeKernel");
  if (!block.grid().meetOtherBlocks())
    block.reportDeadlock("a barrier of the grid cannot complete, because another block has ended");
}

void musaportStartCopy(unsigned rank, void *to, const void *from, unsigned size) {
  Block::running().copiesOf(rank).push_back({to, from, size});
}

void musaportFinishCopies(unsigned rank) {
  std::vector<Block::Copy> &copies = Block::running().copiesOf(rank);
  static Site site{"an asynchronous copy", 0, Author::library};
  for (const auto &[to, from, size] : copies) {
    musaportCheckAccess(to, size, AccessForm::writes, 0, &site);
    std::memcpy(to, from, size);
  }
  copies.clear();
}

void musaportExitThread() {
  Block::running().exitThread();
}

void musaportTrap() {
  Block::running().fail(musaErrorLaunchFailure, "the thread has trapped");
}

void musaportAssertFail(const char *condition, const char *file, unsigned line,
                        const char *function) {
  // On the stack, since this fiber is given up without freeing anything.
  std::array<char, 2048> cause{};
  std::snprintf(cause.data(), cause.size(), "%s:%u: %s: Assertion `%s` failed.", file, line,
                function, condition);
  Block::running().fail(musaErrorAssert, cause.data());
}

// The heap passes memory from thread to thread, and orders them as a fence would.
void *musaportDeviceMalloc(unsigned long size) try {
  musaportNoteFence();
  const std::scoped_lock lock(lasting<std::mutex>());
  const size_t limit = limitOf(musaLimitMallocHeapSize);
  return size <= limit && size + bytesAllocated(Origin::deviceHeap) <= limit
             ? allocate(size, Origin::deviceHeap)
             : nullptr;
} catch (const Failure &) {
  return nullptr;
}

void musaportDeviceFree(void *pointer) {
  if (pointer != nullptr && !startsAllocation(pointer, Origin::deviceHeap))
    Block::running().fail(musaErrorLaunchFailure,
                          "free got a pointer that malloc did not give in device code");
  musaportNoteFence();
  release(pointer);
}

// In nanoseconds, to agree with the device's clockRate.
long long musaportClock() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

char *musaportSharedArena() {
  return musaportRunning.sharedArena;
}

int musaportIsShared(const void *pointer) {
  return reinterpret_cast<size_t>(pointer) - reinterpret_cast<size_t>(musaportSharedArena()) <
                 sharedArenaSize
             ? 1
             : 0;
}

unsigned musaportWholeSharedAddress(unsigned lowBits) {
  const Launch &launch = Block::running().grid().launch();
  unsigned found = lowBits;
  unsigned matches = lowBits - dynamicSharedOffset < launch.dynamicSharedBytes ? 1 : 0;
  for (const SharedSlot &slot : launch.kernel->sharedSlots) {
    if (const unsigned inside = (lowBits - slot.offset) % sharedAddressesOfCard;
        inside < slot.size) {
      found = slot.offset + inside;
      ++matches;
    }
  }
  if (matches != 1) {
    std::fprintf(stderr,
                 "%s: the address in a matrix descriptor fits %u of the kernel's shared arrays, "
                 "and must fit one\n",
                 modelName, matches);
    musaportTrap();
  }
  return found;
}
