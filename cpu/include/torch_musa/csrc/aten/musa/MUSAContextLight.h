#pragma once

#include <musaport_cpu/torch/device.h>

namespace at::musa {

inline musaDeviceProp *getCurrentDeviceProperties() {
  static musaDeviceProp properties = [] {
    musaDeviceProp found;
    C10_MUSA_CHECK(musaGetDeviceProperties(&found, 0));
    return found;
  }();
  return &properties;
}
inline musaDeviceProp *getDeviceProperties(int64_t) {
  return getCurrentDeviceProperties();
}
inline int warp_size() {
  return getCurrentDeviceProperties()->warpSize;
}
inline int64_t getNumGPUs() {
  return device_count();
}
inline bool is_available() {
  return device_count() > 0;
}
inline c10::Allocator *getMUSADeviceAllocator() {
  return MUSACachingAllocator::get();
}

} // namespace at::musa
