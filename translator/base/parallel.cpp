#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>

namespace musaport {

void moveToAnotherCore(std::jthread &thread) {
  cpu_set_t allowed;
  const int here = ::sched_getcpu();
  if (here < 0 || ::sched_getaffinity(0, sizeof allowed, &allowed) != 0)
    return;
  cpu_set_t others = allowed;
  CPU_CLR(static_cast<unsigned>(here), &others);
  // The first call moves it; the second sets it free again. If they fail, it only starts later.
  for (const cpu_set_t &cores : {others, allowed})
    ::pthread_setaffinity_np(thread.native_handle(), sizeof cores, &cores);
}

} // namespace musaport
