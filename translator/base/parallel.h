#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Threading.h"

#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace musaport {

/// Linux may queue a new thread behind its maker for milliseconds, though a core is idle.
void moveToAnotherCore(std::jthread &thread);

/// Runs `work(i)` for each i below `count` on `jobs` threads (0: one for each core), and gives the
/// results to `consume(i, result)` in order and one at a time. So nothing depends on the thread
/// count, and only a bounded number of results is held. The first exception in that order is
/// rethrown here.
///
/// Whichever thread finishes the next result consumes it: with a thread pool, waking a consumer
/// for each small file took longer than translating it.
template <typename Work, typename Consume>
void mapInOrder(std::size_t count, unsigned jobs, const Work &work, const Consume &consume) {
  using Result = std::invoke_result_t<Work, std::size_t>;
  struct Slot {
    std::unique_ptr<Result> result;
    std::exception_ptr error;
  };
  const std::size_t threads =
      std::min<std::size_t>(count, llvm::hardware_concurrency(jobs).compute_thread_count());
  std::vector<Slot> slots(std::min(count, 128 * threads));
  std::mutex mutex;
  std::condition_variable hasRoom;
  std::size_t started = 0;
  std::size_t consumed = 0;
  std::exception_ptr failure;
  bool isConsuming = false;

  // Unlocked meanwhile, so that the others work on.
  const auto consumeReady = [&](std::unique_lock<std::mutex> &lock) {
    if (std::exchange(isConsuming, true))
      return;
    for (Slot *next = &slots[consumed % slots.size()]; !failure && (next->result || next->error);
         next = &slots[++consumed % slots.size()]) {
      Slot slot = std::exchange(*next, {});
      lock.unlock();
      try {
        if (slot.result)
          consume(consumed, std::move(*slot.result));
      } catch (...) {
        slot.error = std::current_exception();
      }
      slot.result.reset();
      lock.lock();
      failure = slot.error;
      hasRoom.notify_all();
    }
    isConsuming = false;
  };
  const auto run = [&] {
    std::unique_lock lock(mutex);
    for (;;) {
      hasRoom.wait(
          lock, [&] { return failure || started == count || started < consumed + slots.size(); });
      if (failure || started == count)
        return;
      const std::size_t index = started++;
      lock.unlock();
      Slot slot;
      try {
        slot.result = std::make_unique<Result>(work(index));
      } catch (...) {
        slot.error = std::current_exception();
      }
      lock.lock();
      slots[index % slots.size()] = std::move(slot);
      consumeReady(lock);
    }
  };
  {
    std::vector<std::jthread> helpers;
    // No helper works, makes threads or ends while it is being moved.
    std::unique_lock gate(mutex);
    for (std::size_t i = 1; i < threads; ++i)
      moveToAnotherCore(helpers.emplace_back(run));
    gate.unlock();
    run();
  }
  if (failure)
    std::rethrow_exception(failure);
}

/// Runs both at once, unless `jobs` allows only one thread. An exception of the first wins.
inline void runBoth(unsigned jobs, llvm::function_ref<void()> first,
                    llvm::function_ref<void()> second) {
  mapInOrder(
      2, jobs,
      [&](std::size_t i) {
        (i == 0 ? first : second)();
        return i;
      },
      [](std::size_t, std::size_t) {});
}

} // namespace musaport
