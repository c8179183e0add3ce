// Streams: the order in which work runs.
#pragma once

#include <musa_runtime_api.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <vector>

namespace musaport::cpu {

/// A point in a stream, which is reached when all the work before it is done.
struct Mark {
  std::shared_ptr<MUstream_st> stream;
  std::uint64_t position = 0;

  [[nodiscard]] bool isReached() const;
  /// Throws if a kernel has failed.
  void wait() const;
};

using Work = std::function<void()>;

/// Adds work to a stream, to run after `after` too. Throws for a bad handle.
Mark submit(musaStream_t handle, Work work, const Mark &after = {});
/// Waits for what work in this stream would wait for. Throws if a kernel has failed.
void synchronize(musaStream_t handle);
bool isIdle(musaStream_t handle);

/// Whether a PyTorch extension is loaded; see musaport_cpu/torch/blocking.h.
bool servesCpuTensors();

void waitForAllStreams();
/// The same, but throws if a kernel has failed.
void synchronizeDevice();

/// Also takes the handles of the default streams.
std::shared_ptr<MUstream_st> findStream(musaStream_t handle);

} // namespace musaport::cpu

struct MUstream_st {
  struct Entry {
    musaport::cpu::Work work;
    std::vector<musaport::cpu::Mark> after;
  };

  unsigned flags = musaStreamDefault;
  int priority = 0;
  /// One mutex guards these in all streams. The first entry is the one that is running.
  std::deque<Entry> entries;
  std::uint64_t finished = 0;
};
