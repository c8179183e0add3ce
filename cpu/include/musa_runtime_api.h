/* The runtime API of musaport's CPU model of MUSA. docs/cpu-toolkit.md says how it behaves. */
#ifndef __MUSA_RUNTIME_API_H__
#define __MUSA_RUNTIME_API_H__

#include <device_types.h>
#include <driver_types.h>
#include <musart_version.h>
#include <texture_types.h>

#define MUSAPORT_CPU_STREAM musaStream_t stream MUSAPORT_CPU_DEFAULT(0)
#define MUSAPORT_CPU_FLAGS unsigned int flags MUSAPORT_CPU_DEFAULT(0)

#ifdef __cplusplus
extern "C" {
#endif

/* Errors. */
musaError_t musaGetLastError(void);
musaError_t musaPeekAtLastError(void);
const char *musaGetErrorName(musaError_t error);
const char *musaGetErrorString(musaError_t error);

/* Devices. */
musaError_t musaGetDeviceCount(int *count);
musaError_t musaGetDevice(int *device);
musaError_t musaSetDevice(int device);
musaError_t musaGetDeviceProperties(struct musaDeviceProp *properties, int device);
musaError_t musaDeviceGetAttribute(int *value, enum musaDeviceAttr attribute, int device);
musaError_t musaSetDeviceFlags(unsigned int flags);
musaError_t musaGetDeviceFlags(unsigned int *flags);
musaError_t musaDeviceSynchronize(void);
musaError_t musaDeviceReset(void);
musaError_t musaDeviceSetLimit(enum musaLimit limit, size_t value);
musaError_t musaDeviceGetLimit(size_t *value, enum musaLimit limit);
musaError_t musaDeviceSetCacheConfig(enum musaFuncCache preference);
musaError_t musaDeviceCanAccessPeer(int *canAccess, int device, int peer);
musaError_t musaDeviceEnablePeerAccess(int peer, unsigned int flags);
musaError_t musaDeviceDisablePeerAccess(int peer);
musaError_t musaDeviceGetPCIBusId(char *text, int length, int device);
musaError_t musaCtxResetPersistingL2Cache(void);
musaError_t musaDriverGetVersion(int *version);
musaError_t musaRuntimeGetVersion(int *version);

/* Allocation. */
musaError_t musaMalloc(void **pointer, size_t size);
musaError_t musaMallocManaged(void **pointer, size_t size,
                              unsigned int flags MUSAPORT_CPU_DEFAULT(musaMemAttachGlobal));
musaError_t musaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height);
musaError_t musaMalloc3D(struct musaPitchedPtr *pitched, struct musaExtent extent);
musaError_t musaFree(void *pointer);
musaError_t musaMallocHost(void **pointer, size_t size);
musaError_t musaHostAlloc(void **pointer, size_t size, unsigned int flags);
musaError_t musaFreeHost(void *pointer);
musaError_t musaHostRegister(void *pointer, size_t size, unsigned int flags);
musaError_t musaHostUnregister(void *pointer);
musaError_t musaHostGetDevicePointer(void **forDevice, void *onHost, unsigned int flags);
musaError_t musaMallocAsync(void **pointer, size_t size, musaStream_t stream);
musaError_t musaMallocFromPoolAsync(void **pointer, size_t size, musaMemPool_t pool,
                                    musaStream_t stream);
musaError_t musaFreeAsync(void *pointer, musaStream_t stream);
musaError_t musaDeviceGetDefaultMemPool(musaMemPool_t *pool, int device);
musaError_t musaDeviceGetMemPool(musaMemPool_t *pool, int device);
musaError_t musaMemPoolSetAttribute(musaMemPool_t pool, enum musaMemPoolAttr attribute,
                                    void *value);
musaError_t musaMemPoolGetAttribute(musaMemPool_t pool, enum musaMemPoolAttr attribute,
                                    void *value);
musaError_t musaMemPoolTrimTo(musaMemPool_t pool, size_t size);
musaError_t musaMemGetInfo(size_t *freeBytes, size_t *totalBytes);
musaError_t musaPointerGetAttributes(struct musaPointerAttributes *attributes, const void *pointer);
musaError_t musaMemPrefetchAsync(const void *pointer, size_t size, int device, MUSAPORT_CPU_STREAM);
musaError_t musaMemAdvise(const void *pointer, size_t size, enum musaMemoryAdvise advice,
                          int device);
musaError_t musaStreamAttachMemAsync(musaStream_t stream, void *pointer,
                                     size_t size MUSAPORT_CPU_DEFAULT(0),
                                     unsigned int flags MUSAPORT_CPU_DEFAULT(musaMemAttachSingle));

/* Copies and fills. */
musaError_t musaMemcpy(void *to, const void *from, size_t size, enum musaMemcpyKind kind);
musaError_t musaMemcpyAsync(void *to, const void *from, size_t size, enum musaMemcpyKind kind,
                            MUSAPORT_CPU_STREAM);
musaError_t musaMemcpyPeer(void *to, int toDevice, const void *from, int fromDevice, size_t size);
musaError_t musaMemcpyPeerAsync(void *to, int toDevice, const void *from, int fromDevice,
                                size_t size, MUSAPORT_CPU_STREAM);
musaError_t musaMemcpy2D(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width,
                         size_t height, enum musaMemcpyKind kind);
musaError_t musaMemcpy2DAsync(void *to, size_t toPitch, const void *from, size_t fromPitch,
                              size_t width, size_t height, enum musaMemcpyKind kind,
                              MUSAPORT_CPU_STREAM);
musaError_t musaMemcpy3D(const struct musaMemcpy3DParms *copy);
musaError_t musaMemcpy3DAsync(const struct musaMemcpy3DParms *copy, MUSAPORT_CPU_STREAM);
musaError_t musaMemset(void *pointer, int value, size_t size);
musaError_t musaMemsetAsync(void *pointer, int value, size_t size, MUSAPORT_CPU_STREAM);
musaError_t musaMemset2D(void *pointer, size_t pitch, int value, size_t width, size_t height);
musaError_t musaMemset2DAsync(void *pointer, size_t pitch, int value, size_t width, size_t height,
                              MUSAPORT_CPU_STREAM);
musaError_t musaMemset3D(struct musaPitchedPtr pitched, int value, struct musaExtent extent);
musaError_t musaMemset3DAsync(struct musaPitchedPtr pitched, int value, struct musaExtent extent,
                              MUSAPORT_CPU_STREAM);

/* Symbols. */
musaError_t musaGetSymbolAddress(void **pointer, const void *symbol);
musaError_t musaGetSymbolSize(size_t *size, const void *symbol);
musaError_t
musaMemcpyToSymbol(const void *symbol, const void *from, size_t size,
                   size_t offset MUSAPORT_CPU_DEFAULT(0),
                   enum musaMemcpyKind kind MUSAPORT_CPU_DEFAULT(musaMemcpyHostToDevice));
musaError_t
musaMemcpyFromSymbol(void *to, const void *symbol, size_t size,
                     size_t offset MUSAPORT_CPU_DEFAULT(0),
                     enum musaMemcpyKind kind MUSAPORT_CPU_DEFAULT(musaMemcpyDeviceToHost));
musaError_t musaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t size,
                                    size_t offset, enum musaMemcpyKind kind, MUSAPORT_CPU_STREAM);
musaError_t musaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset,
                                      enum musaMemcpyKind kind, MUSAPORT_CPU_STREAM);

/* Arrays, textures and surfaces. */
struct musaChannelFormatDesc musaCreateChannelDesc(int x, int y, int z, int w,
                                                   enum musaChannelFormatKind kind);
musaError_t musaMallocArray(musaArray_t *array, const struct musaChannelFormatDesc *format,
                            size_t width, size_t height MUSAPORT_CPU_DEFAULT(0),
                            MUSAPORT_CPU_FLAGS);
musaError_t musaMalloc3DArray(musaArray_t *array, const struct musaChannelFormatDesc *format,
                              struct musaExtent extent, MUSAPORT_CPU_FLAGS);
musaError_t musaFreeArray(musaArray_t array);
musaError_t musaMemcpyToArray(musaArray_t to, size_t xBytes, size_t y, const void *from,
                              size_t size, enum musaMemcpyKind kind);
musaError_t musaMemcpyFromArray(void *to, musaArray_const_t from, size_t xBytes, size_t y,
                                size_t size, enum musaMemcpyKind kind);
musaError_t musaMemcpy2DToArray(musaArray_t to, size_t xBytes, size_t y, const void *from,
                                size_t pitch, size_t width, size_t height,
                                enum musaMemcpyKind kind);
musaError_t musaMemcpy2DFromArray(void *to, size_t pitch, musaArray_const_t from, size_t xBytes,
                                  size_t y, size_t width, size_t height, enum musaMemcpyKind kind);
/* The model has no resource views, so `view` must be null. */
musaError_t musaCreateTextureObject(musaTextureObject_t *texture,
                                    const struct musaResourceDesc *resource,
                                    const struct musaTextureDesc *sampling, const void *view);
musaError_t musaDestroyTextureObject(musaTextureObject_t texture);
musaError_t musaCreateSurfaceObject(musaSurfaceObject_t *surface,
                                    const struct musaResourceDesc *resource);
musaError_t musaDestroySurfaceObject(musaSurfaceObject_t surface);

/* Streams. */
musaError_t musaStreamCreate(musaStream_t *stream);
musaError_t musaStreamCreateWithFlags(musaStream_t *stream, unsigned int flags);
musaError_t musaStreamCreateWithPriority(musaStream_t *stream, unsigned int flags, int priority);
musaError_t musaStreamDestroy(musaStream_t stream);
musaError_t musaStreamSynchronize(musaStream_t stream);
musaError_t musaStreamQuery(musaStream_t stream);
musaError_t musaStreamGetFlags(musaStream_t stream, unsigned int *flags);
musaError_t musaStreamGetPriority(musaStream_t stream, int *priority);
musaError_t musaDeviceGetStreamPriorityRange(int *least, int *greatest);
musaError_t musaStreamSetAttribute(musaStream_t stream, musaStreamAttrID attribute,
                                   const musaStreamAttrValue *value);
musaError_t musaStreamWaitEvent(musaStream_t stream, musaEvent_t event, MUSAPORT_CPU_FLAGS);
musaError_t musaStreamAddCallback(musaStream_t stream, musaStreamCallback_t callback,
                                  void *userData, unsigned int flags);
musaError_t musaLaunchHostFunc(musaStream_t stream, musaHostFn_t function, void *userData);

/* Events. */
musaError_t musaEventCreate(musaEvent_t *event);
musaError_t musaEventCreateWithFlags(musaEvent_t *event, unsigned int flags);
musaError_t musaEventDestroy(musaEvent_t event);
musaError_t musaEventRecord(musaEvent_t event, MUSAPORT_CPU_STREAM);
musaError_t musaEventRecordWithFlags(musaEvent_t event, MUSAPORT_CPU_STREAM, MUSAPORT_CPU_FLAGS);
musaError_t musaEventQuery(musaEvent_t event);
musaError_t musaEventSynchronize(musaEvent_t event);
musaError_t musaEventElapsedTime(float *milliseconds, musaEvent_t start, musaEvent_t end);

/* Sharing between processes, which the model does not do: each gives musaErrorNotSupported. */
musaError_t musaIpcGetMemHandle(musaIpcMemHandle_t *handle, void *pointer);
musaError_t musaIpcOpenMemHandle(void **pointer, musaIpcMemHandle_t handle, unsigned int flags);
musaError_t musaIpcCloseMemHandle(void *pointer);
musaError_t musaIpcGetEventHandle(musaIpcEventHandle_t *handle, musaEvent_t event);
musaError_t musaIpcOpenEventHandle(musaEvent_t *event, musaIpcEventHandle_t handle);

#include <musaport_cpu/graph_api.h>

/* Kernels. */
musaError_t musaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t sharedBytes, musaStream_t stream);
musaError_t musaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t sharedBytes, musaStream_t stream);
musaError_t musaFuncGetAttributes(struct musaFuncAttributes *attributes, const void *kernel);
musaError_t musaFuncSetAttribute(const void *kernel, enum musaFuncAttribute attribute, int value);
musaError_t musaFuncSetCacheConfig(const void *kernel, enum musaFuncCache preference);
musaError_t musaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                          int blockSize, size_t sharedBytes);
musaError_t musaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel,
                                                                   int blockSize,
                                                                   size_t sharedBytes,
                                                                   unsigned int flags);
/* A cluster has one block. */
musaError_t musaOccupancyMaxActiveClusters(int *clusters, const void *kernel,
                                           const musaLaunchConfig_t *configuration);
musaError_t musaLaunchKernelExC(const musaLaunchConfig_t *configuration, const void *kernel,
                                void **arguments);
musaError_t musaGetFuncBySymbol(musaFunction_t *function, const void *kernel);
/* Finds a function of the driver API by its name. */
musaError_t
musaGetDriverEntryPoint(const char *name, void **function, unsigned long long flags,
                        enum musaDriverEntryPointQueryResult *outcome MUSAPORT_CPU_DEFAULT(0));
musaError_t musaGetDriverEntryPointByVersion(
    const char *name, void **function, unsigned version, unsigned long long flags,
    enum musaDriverEntryPointQueryResult *outcome MUSAPORT_CPU_DEFAULT(0));
/* The two halves of a launch with <<< >>>. */
unsigned __musaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes,
                                     musaStream_t stream);
musaError_t __musaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *sharedBytes,
                                       musaStream_t *stream);

#ifdef __cplusplus
}
#endif

#undef MUSAPORT_CPU_STREAM
#undef MUSAPORT_CPU_FLAGS

#include <musaport_cpu/lacking_runtime.h>

#endif
