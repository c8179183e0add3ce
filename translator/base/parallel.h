#pragma once

#include "llvm/Support/ThreadPool.h"

#include <cstddef>
#include <deque>
#include <future>
#include <memory>
#include <type_traits>

namespace musaport {

/// Runs `work(i)` for each i below `count` on `jobs` threads (0: one for each core), and gives the
/// results to `consume(i, result)` in order, on this thread. So nothing depends on the thread
/// count, and only a bounded number of results is held. An exception from `work` is rethrown here.
template <typename Work, typename Consume>
void mapInOrder(std::size_t count, unsigned jobs, const Work &work, const Consume &consume) {
  using Result = std::invoke_result_t<Work, std::size_t>;
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(jobs));
  const std::size_t window = std::size_t{32} * pool.getMaxConcurrency();
  std::deque<std::future<Result>> pending;
  std::size_t started = 0;
  for (std::size_t done = 0; done < count; ++done) {
    for (; started < count && pending.size() < window; ++started) {
      auto task = std::make_shared<std::packaged_task<Result()>>(
          [&work, started] { return work(started); });
      pending.push_back(task->get_future());
      pool.async([task] { (*task)(); });
    }
    consume(done, pending.front().get());
    pending.pop_front();
  }
}

} // namespace musaport
