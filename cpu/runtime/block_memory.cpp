#include "block_memory.h"

#include "errors.h"
#include "registry.h"
#include "sanitizer.h"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <sys/mman.h>
#include <unistd.h>

namespace musaport::cpu {
namespace {

/// Each guard page costs two of the 65,530 mappings that Linux gives a process.
constexpr unsigned mostGuardPages = 16384;
std::atomic<unsigned> guardPages = 0;

} // namespace

char *reserveAddresses(size_t size) {
  void *start = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) {
    std::fprintf(stderr, "%s: ", modelName);
    std::perror("cannot reserve address space for a block");
    std::abort();
  }
  madvise(start, size, MADV_NOHUGEPAGE);
  return static_cast<char *>(start);
}

void Stacks::add() {
  char *stack = region_ + (count_++ * size);
  if (guardPages++ < mostGuardPages)
    mprotect(stack, static_cast<size_t>(sysconf(_SC_PAGESIZE)), PROT_NONE);
  unused_.push_back(stack);
}

void Stacks::takeAllBack() {
  unused_.clear();
  for (size_t i = 0; i < count_; ++i)
    unused_.push_back(region_ + (i * size));
  if (hasSanitizer())
    __asan_unpoison_memory_region(region_, count_ * size);
}

SharedArena::SharedArena()
    : start_(reserveAddresses(sharedArenaSize)), guardedEnd_(staticSharedOffset) {}

void SharedArena::guard(unsigned dynamicBytes) {
  if (!hasSanitizer())
    return;
  __asan_poison_memory_region(start_, staticSharedOffset);
  __asan_unpoison_memory_region(start_ + dynamicSharedOffset, dynamicBytes);
  // An index can be far out, so much is guarded after the last variable.
  constexpr size_t tail = 256 << 10;
  for (const SharedSlot &slot : sharedSlots(guardedSlots_)) {
    const size_t end = std::min(size_t{slot.offset} + slot.size + tail, sharedArenaSize);
    __asan_poison_memory_region(start_ + guardedEnd_, end - guardedEnd_);
    __asan_unpoison_memory_region(start_ + slot.offset, slot.size);
    guardedEnd_ = end;
    ++guardedSlots_;
  }
}

} // namespace musaport::cpu
