/* The types of the runtime API. */
#ifndef __DRIVER_TYPES_H__
#define __DRIVER_TYPES_H__

#include <musaport_cpu/device_properties.h>
#include <musaport_cpu/errors.h>
#include <vector_types.h>

#include <limits.h>
#include <stddef.h>

typedef struct MUstream_st *musaStream_t;
typedef struct MUevent_st *musaEvent_t;
typedef struct MUmemPoolHandle_st *musaMemPool_t;
typedef struct musaArray *musaArray_t;
typedef const struct musaArray *musaArray_const_t;
typedef void (*musaHostFn_t)(void *userData);
typedef void (*musaStreamCallback_t)(musaStream_t stream, musaError_t status, void *userData);

/* Devices. */
#define musaCpuDeviceId (-1)
#define musaInvalidDeviceId (-2)
#define musaDeviceScheduleAuto 0x00
#define musaDeviceScheduleSpin 0x01
#define musaDeviceScheduleYield 0x02
#define musaDeviceScheduleBlockingSync 0x04
#define musaDeviceBlockingSync 0x04
#define musaDeviceMapHost 0x08
#define musaDeviceLmemResizeToMax 0x10
enum musaComputeMode {
  musaComputeModeDefault,
  musaComputeModeExclusive,
  musaComputeModeProhibited,
  musaComputeModeExclusiveProcess
};
enum musaLimit {
  musaLimitStackSize,
  musaLimitPrintfFifoSize,
  musaLimitMallocHeapSize,
  musaLimitDevRuntimeSyncDepth,
  musaLimitDevRuntimePendingLaunchCount,
  musaLimitMaxL2FetchGranularity,
  musaLimitPersistingL2CacheSize
};

/* Streams and events. */
#define musaStreamDefault 0x00
#define musaStreamNonBlocking 0x01
#define musaStreamLegacy ((musaStream_t)0x1)
#define musaStreamPerThread ((musaStream_t)0x2)
#define musaEventDefault 0x00
#define musaEventBlockingSync 0x01
#define musaEventDisableTiming 0x02
#define musaEventInterprocess 0x04
#define musaEventRecordDefault 0x00
#define musaEventWaitDefault 0x00
enum musaAccessProperty {
  musaAccessPropertyNormal,
  musaAccessPropertyStreaming,
  musaAccessPropertyPersisting
};
struct musaAccessPolicyWindow {
  void *base_ptr;
  size_t num_bytes;
  float hitRatio;
  enum musaAccessProperty hitProp, missProp;
};
enum musaSynchronizationPolicy {
  musaSyncPolicyAuto = 1,
  musaSyncPolicySpin,
  musaSyncPolicyYield,
  musaSyncPolicyBlockingSync
};
typedef enum musaStreamAttrID {
  musaStreamAttributeAccessPolicyWindow = 1,
  musaStreamAttributeSynchronizationPolicy = 3
} musaStreamAttrID;
typedef union musaStreamAttrValue {
  struct musaAccessPolicyWindow accessPolicyWindow;
  enum musaSynchronizationPolicy syncPolicy;
} musaStreamAttrValue;

/* Memory. */
#define musaHostAllocDefault 0x00
#define musaHostAllocPortable 0x01
#define musaHostAllocMapped 0x02
#define musaHostAllocWriteCombined 0x04
#define musaHostRegisterDefault 0x00
#define musaHostRegisterPortable 0x01
#define musaHostRegisterMapped 0x02
#define musaHostRegisterReadOnly 0x08
#define musaMemAttachGlobal 0x01
#define musaMemAttachHost 0x02
#define musaMemAttachSingle 0x04
enum musaMemcpyKind {
  musaMemcpyHostToHost,
  musaMemcpyHostToDevice,
  musaMemcpyDeviceToHost,
  musaMemcpyDeviceToDevice,
  musaMemcpyDefault
};
enum musaMemoryType {
  musaMemoryTypeUnregistered,
  musaMemoryTypeHost,
  musaMemoryTypeDevice,
  musaMemoryTypeManaged
};
struct musaPointerAttributes {
  enum musaMemoryType type;
  int device;
  void *devicePointer, *hostPointer;
};
enum musaMemoryAdvise {
  musaMemAdviseSetReadMostly = 1,
  musaMemAdviseUnsetReadMostly,
  musaMemAdviseSetPreferredLocation,
  musaMemAdviseUnsetPreferredLocation,
  musaMemAdviseSetAccessedBy,
  musaMemAdviseUnsetAccessedBy
};
enum musaMemLocationType {
  musaMemLocationTypeInvalid,
  musaMemLocationTypeDevice,
  musaMemLocationTypeHost
};
struct musaMemLocation {
  enum musaMemLocationType type;
  int id;
};
enum musaMemAllocationType { musaMemAllocationTypeInvalid, musaMemAllocationTypePinned };
enum musaMemAllocationHandleType { musaMemHandleTypeNone, musaMemHandleTypePosixFileDescriptor };
struct musaMemPoolProps {
  enum musaMemAllocationType allocType;
  enum musaMemAllocationHandleType handleTypes;
  struct musaMemLocation location;
};
enum musaMemAccessFlags {
  musaMemAccessFlagsProtNone,
  musaMemAccessFlagsProtRead,
  musaMemAccessFlagsProtReadWrite = 3
};
struct musaMemAccessDesc {
  struct musaMemLocation location;
  enum musaMemAccessFlags flags;
};
enum musaMemPoolAttr {
  musaMemPoolReuseFollowEventDependencies = 1,
  musaMemPoolReuseAllowOpportunistic,
  musaMemPoolReuseAllowInternalDependencies,
  musaMemPoolAttrReleaseThreshold
};

/* Sharing between processes. */
#define MUSA_IPC_HANDLE_SIZE 64
#define musaIpcMemLazyEnablePeerAccess 0x01
typedef struct musaIpcMemHandle_st {
  char reserved[MUSA_IPC_HANDLE_SIZE];
} musaIpcMemHandle_t;
typedef struct musaIpcEventHandle_st {
  char reserved[MUSA_IPC_HANDLE_SIZE];
} musaIpcEventHandle_t;

/* Pitched memory and arrays. */
#define musaArrayDefault 0x00
#define musaArrayLayered 0x01
#define musaArraySurfaceLoadStore 0x02
#define musaArrayCubemap 0x04
#define musaArrayTextureGather 0x08
struct musaPitchedPtr {
  void *ptr;
  size_t pitch, xsize, ysize;
};
struct musaExtent {
  size_t width, height, depth;
};
struct musaPos {
  size_t x, y, z;
};
struct musaMemcpy3DParms {
  musaArray_t srcArray;
  struct musaPos srcPos;
  struct musaPitchedPtr srcPtr;
  musaArray_t dstArray;
  struct musaPos dstPos;
  struct musaPitchedPtr dstPtr;
  struct musaExtent extent;
  enum musaMemcpyKind kind;
};
enum musaChannelFormatKind {
  musaChannelFormatKindSigned,
  musaChannelFormatKindUnsigned,
  musaChannelFormatKindFloat,
  musaChannelFormatKindNone
};
struct musaChannelFormatDesc {
  int x, y, z, w;
  enum musaChannelFormatKind f;
};

/* Kernels. */
#define musaOccupancyDefault 0x00
#define musaOccupancyDisableCachingOverride 0x01
enum musaFuncCache {
  musaFuncCachePreferNone,
  musaFuncCachePreferShared,
  musaFuncCachePreferL1,
  musaFuncCachePreferEqual
};
enum musaSharedMemConfig {
  musaSharedMemBankSizeDefault,
  musaSharedMemBankSizeFourByte,
  musaSharedMemBankSizeEightByte
};
enum musaFuncAttribute {
  musaFuncAttributeMaxDynamicSharedMemorySize = 8,
  musaFuncAttributePreferredSharedMemoryCarveout,
  musaFuncAttributeNonPortableClusterSizeAllowed = 14
};
enum musaSharedCarveout {
  musaSharedmemCarveoutDefault = -1,
  musaSharedmemCarveoutMaxL1 = 0,
  musaSharedmemCarveoutMaxShared = 100
};
struct musaFuncAttributes {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA;
  int maxDynamicSharedSizeBytes, preferredShmemCarveout;
};
typedef struct MUfunc_st *musaFunction_t;
enum musaGetDriverEntryPointFlags { musaEnableDefault };
enum musaDriverEntryPointQueryResult {
  musaDriverEntryPointSuccess,
  musaDriverEntryPointSymbolNotFound
};
typedef enum musaLaunchAttributeID {
  musaLaunchAttributeIgnore,
  musaLaunchAttributeAccessPolicyWindow,
  musaLaunchAttributeCooperative,
  musaLaunchAttributeClusterDimension = 4,
  musaLaunchAttributeProgrammaticStreamSerialization = 6,
  musaLaunchAttributePriority = 8,
  musaLaunchAttributePreferredClusterDimension = 11
} musaLaunchAttributeID;
typedef union musaLaunchAttributeValue {
  struct musaAccessPolicyWindow accessPolicyWindow;
  int cooperative, programmaticStreamSerializationAllowed, priority;
  struct {
    unsigned int x, y, z;
  } clusterDim, preferredClusterDim;
} musaLaunchAttributeValue;
typedef struct musaLaunchAttribute_st {
  musaLaunchAttributeID id;
  musaLaunchAttributeValue val;
} musaLaunchAttribute;
typedef struct musaLaunchConfig_st {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  musaStream_t stream;
  musaLaunchAttribute *attrs;
  unsigned int numAttrs;
} musaLaunchConfig_t;

#include <musaport_cpu/graph_types.h>

#endif
