// musaDeviceProp, with the members that CUDA 13 has dropped from its own struct.
#pragma once

struct musaportDeviceProp : cudaDeviceProp {
  int clockRate;
  int memoryClockRate;
  int computeMode;
  int deviceOverlap;
  int kernelExecTimeoutEnabled;
  int maxTexture1DLinear;
  int singleToDoublePrecisionPerfRatio;
  /// Always 0, since CUDA 13 has no such launches.
  int cooperativeMultiDeviceLaunch;
};

inline cudaError_t musaportGetDeviceProperties(cudaDeviceProp *properties, int device) {
  return cudaGetDeviceProperties(properties, device);
}

/// A template, so that a null pointer constant goes to the function above.
template <typename = void>
cudaError_t musaportGetDeviceProperties(musaportDeviceProp *properties, int device) {
  cudaError_t status = cudaGetDeviceProperties(properties, device);
  if (status != cudaSuccess)
    return status;
  const auto ask = [&](int &member, cudaDeviceAttr attribute) {
    if (status == cudaSuccess)
      status = cudaDeviceGetAttribute(&member, attribute, device);
  };
  ask(properties->clockRate, cudaDevAttrClockRate);
  ask(properties->memoryClockRate, cudaDevAttrMemoryClockRate);
  ask(properties->computeMode, cudaDevAttrComputeMode);
  ask(properties->deviceOverlap, cudaDevAttrGpuOverlap);
  ask(properties->kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout);
  ask(properties->maxTexture1DLinear, cudaDevAttrMaxTexture1DLinearWidth);
  ask(properties->singleToDoublePrecisionPerfRatio, cudaDevAttrSingleToDoublePrecisionPerfRatio);
  properties->cooperativeMultiDeviceLaunch = 0;
  return status;
}

#undef musaDeviceProp
#define musaDeviceProp musaportDeviceProp
#undef musaGetDeviceProperties
#define musaGetDeviceProperties musaportGetDeviceProperties
