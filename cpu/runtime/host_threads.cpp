#include "host_threads.h"

#include "errors.h"

#include <cfenv>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace musaport::cpu {
namespace {

struct HostThreads {
  std::mutex mutex;
  std::condition_variable hasTask;
  std::deque<std::function<void()>> tasks;
  size_t idle = 0;
};

thread_local bool servesTasks = false;

[[noreturn]] void serveTasks() {
  servesTasks = true;
  auto &pool = lasting<HostThreads>();
  std::unique_lock lock(pool.mutex);
  for (;;) {
    pool.hasTask.wait(lock, [&] { return !pool.tasks.empty(); });
    std::function<void()> task = std::move(pool.tasks.front());
    pool.tasks.pop_front();
    --pool.idle;
    lock.unlock();
    // A thread inherits its maker's rounding mode and flushing, and a card has none of the host's.
    std::fesetenv(FE_DFL_ENV);
    task();
    task = nullptr;
    lock.lock();
    ++pool.idle;
  }
}

} // namespace

void runOnHostThread(std::function<void()> task) {
  auto &pool = lasting<HostThreads>();
  {
    const std::scoped_lock lock(pool.mutex);
    pool.tasks.push_back(std::move(task));
    if (pool.tasks.size() > pool.idle) {
      std::thread(serveTasks).detach();
      ++pool.idle;
    }
  }
  pool.hasTask.notify_one();
}

bool isRuntimeThread() {
  return servesTasks;
}

} // namespace musaport::cpu
