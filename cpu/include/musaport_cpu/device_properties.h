/* What a program can ask about a device. MUSA's layout and numbers for these are unknown. */
#ifndef MUSAPORT_CPU_DEVICE_ATTRIBUTES

#include <stddef.h>

typedef struct MUuuid_st {
  char bytes[16];
} musaUUID_t;

typedef struct musaDeviceProp {
  char name[256];
  musaUUID_t uuid;
  int major, minor, warpSize, multiProcessorCount;
  int maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3];
  int maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor, regsPerBlock, regsPerMultiprocessor;
  size_t totalGlobalMem, totalConstMem, memPitch;
  size_t sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor;
  size_t reservedSharedMemPerBlock;
  int clockRate, memoryClockRate, memoryBusWidth, singleToDoublePrecisionPerfRatio;
  int l2CacheSize, persistingL2CacheMaxSize, accessPolicyMaxWindowSize;
  size_t textureAlignment, texturePitchAlignment, surfaceAlignment;
  int maxTexture1D, maxTexture1DLinear, maxTexture2D[2], maxTexture3D[3];
  int maxTexture1DLayered[2], maxTexture2DLayered[3];
  int pciBusID, pciDeviceID, pciDomainID, isMultiGpuBoard, multiGpuBoardGroupID;
  int computeMode, integrated, ECCEnabled, tccDriver, kernelExecTimeoutEnabled;
  int deviceOverlap, asyncEngineCount, concurrentKernels, streamPrioritiesSupported;
  int canMapHostMemory, hostRegisterSupported, canUseHostPointerForRegisteredMem, unifiedAddressing;
  int managedMemory, concurrentManagedAccess, pageableMemoryAccess, directManagedMemAccessFromHost;
  int hostNativeAtomicSupported, globalL1CacheSupported, localL1CacheSupported;
  int computePreemptionSupported, cooperativeLaunch, cooperativeMultiDeviceLaunch;
  int memoryPoolsSupported;
} musaDeviceProp;

/* Each attribute, with the member that holds its value. */
/* clang-format off */
#define MUSAPORT_CPU_DEVICE_ATTRIBUTES(X) \
  X(musaDevAttrMaxThreadsPerBlock, maxThreadsPerBlock) \
  X(musaDevAttrMaxBlockDimX, maxThreadsDim[0]) \
  X(musaDevAttrMaxBlockDimY, maxThreadsDim[1]) \
  X(musaDevAttrMaxBlockDimZ, maxThreadsDim[2]) \
  X(musaDevAttrMaxGridDimX, maxGridSize[0]) \
  X(musaDevAttrMaxGridDimY, maxGridSize[1]) \
  X(musaDevAttrMaxGridDimZ, maxGridSize[2]) \
  X(musaDevAttrMaxSharedMemoryPerBlock, sharedMemPerBlock) \
  X(musaDevAttrMaxSharedMemoryPerBlockOptin, sharedMemPerBlockOptin) \
  X(musaDevAttrMaxSharedMemoryPerMultiprocessor, sharedMemPerMultiprocessor) \
  X(musaDevAttrReservedSharedMemoryPerBlock, reservedSharedMemPerBlock) \
  X(musaDevAttrTotalConstantMemory, totalConstMem) \
  X(musaDevAttrWarpSize, warpSize) \
  X(musaDevAttrMaxPitch, memPitch) \
  X(musaDevAttrMaxRegistersPerBlock, regsPerBlock) \
  X(musaDevAttrMaxRegistersPerMultiprocessor, regsPerMultiprocessor) \
  X(musaDevAttrClockRate, clockRate) \
  X(musaDevAttrMemoryClockRate, memoryClockRate) \
  X(musaDevAttrGlobalMemoryBusWidth, memoryBusWidth) \
  X(musaDevAttrL2CacheSize, l2CacheSize) \
  X(musaDevAttrMaxPersistingL2CacheSize, persistingL2CacheMaxSize) \
  X(musaDevAttrMaxAccessPolicyWindowSize, accessPolicyMaxWindowSize) \
  X(musaDevAttrTextureAlignment, textureAlignment) \
  X(musaDevAttrTexturePitchAlignment, texturePitchAlignment) \
  X(musaDevAttrMaxTexture1DWidth, maxTexture1D) \
  X(musaDevAttrMaxTexture2DWidth, maxTexture2D[0]) \
  X(musaDevAttrMaxTexture2DHeight, maxTexture2D[1]) \
  X(musaDevAttrGpuOverlap, deviceOverlap) \
  X(musaDevAttrAsyncEngineCount, asyncEngineCount) \
  X(musaDevAttrMultiProcessorCount, multiProcessorCount) \
  X(musaDevAttrMaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor) \
  X(musaDevAttrMaxBlocksPerMultiprocessor, maxBlocksPerMultiProcessor) \
  X(musaDevAttrKernelExecTimeout, kernelExecTimeoutEnabled) \
  X(musaDevAttrIntegrated, integrated) \
  X(musaDevAttrCanMapHostMemory, canMapHostMemory) \
  X(musaDevAttrHostRegisterSupported, hostRegisterSupported) \
  X(musaDevAttrComputeMode, computeMode) \
  X(musaDevAttrConcurrentKernels, concurrentKernels) \
  X(musaDevAttrEccEnabled, ECCEnabled) \
  X(musaDevAttrPciBusId, pciBusID) \
  X(musaDevAttrPciDeviceId, pciDeviceID) \
  X(musaDevAttrPciDomainId, pciDomainID) \
  X(musaDevAttrTccDriver, tccDriver) \
  X(musaDevAttrUnifiedAddressing, unifiedAddressing) \
  X(musaDevAttrComputeCapabilityMajor, major) \
  X(musaDevAttrComputeCapabilityMinor, minor) \
  X(musaDevAttrStreamPrioritiesSupported, streamPrioritiesSupported) \
  X(musaDevAttrGlobalL1CacheSupported, globalL1CacheSupported) \
  X(musaDevAttrLocalL1CacheSupported, localL1CacheSupported) \
  X(musaDevAttrManagedMemory, managedMemory) \
  X(musaDevAttrConcurrentManagedAccess, concurrentManagedAccess) \
  X(musaDevAttrPageableMemoryAccess, pageableMemoryAccess) \
  X(musaDevAttrDirectManagedMemAccessFromHost, directManagedMemAccessFromHost) \
  X(musaDevAttrHostNativeAtomicSupported, hostNativeAtomicSupported) \
  X(musaDevAttrCanUseHostPointerForRegisteredMem, canUseHostPointerForRegisteredMem) \
  X(musaDevAttrIsMultiGpuBoard, isMultiGpuBoard) \
  X(musaDevAttrSingleToDoublePrecisionPerfRatio, singleToDoublePrecisionPerfRatio) \
  X(musaDevAttrComputePreemptionSupported, computePreemptionSupported) \
  X(musaDevAttrCooperativeLaunch, cooperativeLaunch) \
  X(musaDevAttrCooperativeMultiDeviceLaunch, cooperativeMultiDeviceLaunch) \
  X(musaDevAttrMemoryPoolsSupported, memoryPoolsSupported)
/* clang-format on */

#define MUSAPORT_CPU_ENUMERATOR(name, member) name,
enum musaDeviceAttr { MUSAPORT_CPU_DEVICE_ATTRIBUTES(MUSAPORT_CPU_ENUMERATOR) };
#undef MUSAPORT_CPU_ENUMERATOR

#endif
