// torch_musa's one device, with its streams and guards. Its tensors are CPU tensors; see
// blocking.h.
#pragma once

#include <c10/core/CPUAllocator.h>
#include <c10/core/DeviceGuard.h>
#include <c10/core/Stream.h>
#include <musa_runtime.h>

#include <optional>

#define C10_MUSA_CHECK(call)                                                                       \
  do {                                                                                             \
    const musaError_t musaportStatus = (call);                                                     \
    TORCH_CHECK(musaportStatus == musaSuccess,                                                     \
                "MUSA error: ", musaGetErrorString(musaportStatus));                               \
  } while (0)
#define C10_MUSA_CHECK_WARN(call)                                                                  \
  do {                                                                                             \
    if (const musaError_t musaportStatus = (call); musaportStatus != musaSuccess)                  \
      TORCH_WARN("MUSA warning: ", musaGetErrorString(musaportStatus));                            \
  } while (0)
#define C10_MUSA_KERNEL_LAUNCH_CHECK() C10_MUSA_CHECK(musaGetLastError())
#define C10_MUSA_ERROR_HANDLED(call) (call)
#define C10_MUSA_IGNORE_ERROR(call) ((void)(call), (void)musaGetLastError())
#define AT_MUSA_CHECK(call) C10_MUSA_CHECK(call)

namespace c10::musa {

inline DeviceIndex device_count() {
  return 1;
}
inline DeviceIndex current_device() {
  return 0;
}
inline musaError_t GetDeviceCount(int *count) {
  return musaGetDeviceCount(count);
}
inline musaError_t GetDevice(DeviceIndex *index) {
  *index = 0;
  return musaSuccess;
}
inline musaError_t SetDevice(DeviceIndex index) {
  return musaSetDevice(index);
}
inline musaError_t MaybeSetDevice(DeviceIndex index) {
  return SetDevice(index);
}
inline void set_device(DeviceIndex index) {
  C10_MUSA_CHECK(SetDevice(index));
}
inline void device_synchronize() {
  C10_MUSA_CHECK(musaDeviceSynchronize());
}
inline void stream_synchronize(musaStream_t stream) {
  C10_MUSA_CHECK(musaStreamSynchronize(stream));
}

class MUSAStream {
public:
  explicit MUSAStream(musaStream_t handle = nullptr) : handle_(handle) {}

  operator musaStream_t() const { return handle_; }
  operator Stream() const { return unwrap(); }
  bool operator==(const MUSAStream &other) const { return handle_ == other.handle_; }
  bool operator!=(const MUSAStream &other) const { return handle_ != other.handle_; }
  musaStream_t stream() const { return handle_; }
  Stream unwrap() const { return Stream(Stream::DEFAULT, device()); }
  StreamId id() const { return reinterpret_cast<StreamId>(handle_); }
  Device device() const { return DeviceType::CPU; }
  DeviceIndex device_index() const { return 0; }
  bool query() const { return musaStreamQuery(handle_) == musaSuccess; }
  void synchronize() const { stream_synchronize(handle_); }

private:
  musaStream_t handle_;
};

inline MUSAStream &streamOfThisThread() {
  thread_local MUSAStream current;
  return current;
}
inline MUSAStream getCurrentMUSAStream(DeviceIndex = -1) {
  return streamOfThisThread();
}
inline MUSAStream getDefaultMUSAStream(DeviceIndex = -1) {
  return MUSAStream();
}
inline void setCurrentMUSAStream(MUSAStream stream) {
  streamOfThisThread() = stream;
}
inline MUSAStream getStreamFromExternal(musaStream_t handle, DeviceIndex) {
  return MUSAStream(handle);
}
inline MUSAStream getStreamFromPool(int = 0, DeviceIndex = -1) {
  static const MUSAStream pooled = [] {
    musaStream_t handle;
    C10_MUSA_CHECK(musaStreamCreate(&handle));
    return MUSAStream(handle);
  }();
  return pooled;
}

/// With one device there is nothing to restore, so a guard only checks what it is given.
struct MUSAGuard {
  explicit MUSAGuard(DeviceIndex index) { set_index(index); }
  explicit MUSAGuard(Device device) { set_device(device); }
  MUSAGuard(const MUSAGuard &) = delete;
  void set_index(DeviceIndex index) { musa::set_device(index); }
  void set_device(Device device) { set_index(device.index()); }
  void reset_device(Device device) { set_device(device); }
};

struct OptionalMUSAGuard : MUSAGuard {
  explicit OptionalMUSAGuard(std::optional<DeviceIndex> index = {})
      : MUSAGuard(index.value_or(0)) {}
  explicit OptionalMUSAGuard(std::optional<Device> device)
      : MUSAGuard(device.value_or(DeviceType::CPU)) {}
};

struct OptionalMUSAStreamGuard {
  explicit OptionalMUSAStreamGuard(std::optional<MUSAStream> stream = {}) {
    reset_stream(stream.value_or(before_));
  }
  OptionalMUSAStreamGuard(const OptionalMUSAStreamGuard &) = delete;
  ~OptionalMUSAStreamGuard() { setCurrentMUSAStream(before_); }
  void reset_stream(MUSAStream stream) { setCurrentMUSAStream(stream); }

private:
  MUSAStream before_ = getCurrentMUSAStream();
};

struct MUSAStreamGuard : OptionalMUSAStreamGuard {
  explicit MUSAStreamGuard(MUSAStream stream) : OptionalMUSAStreamGuard(stream) {}
};

namespace MUSACachingAllocator {
inline Allocator *get() {
  return GetCPUAllocator();
}
inline void *raw_alloc(size_t bytes) {
  return get()->raw_allocate(bytes);
}
inline void *raw_alloc_with_stream(size_t bytes, musaStream_t) {
  return raw_alloc(bytes);
}
inline void raw_delete(void *memory) {
  get()->raw_deallocate(memory);
}
/// No work is pending when memory is freed, and nothing is cached.
inline void recordStream(const DataPtr &, MUSAStream) {}
inline void emptyCache() {}
} // namespace MUSACachingAllocator

} // namespace c10::musa

namespace at::musa {
using namespace c10::musa;
} // namespace at::musa
