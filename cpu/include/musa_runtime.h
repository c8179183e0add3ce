/* The runtime API, with the overloads that C++ has. */
#ifndef __MUSA_RUNTIME_H__
#define __MUSA_RUNTIME_H__

#include <channel_descriptor.h>
#include <driver_functions.h>
#include <library_types.h>
#include <musa_runtime_api.h>
#include <vector_functions.h>

#ifdef __cplusplus
extern "C++" {

template <typename T>
musaError_t musaMalloc(T **pointer, size_t size) {
  return musaMalloc((void **)pointer, size);
}
template <typename T>
musaError_t musaMallocManaged(T **pointer, size_t size, unsigned flags = musaMemAttachGlobal) {
  return musaMallocManaged((void **)pointer, size, flags);
}
template <typename T>
musaError_t musaMallocPitch(T **pointer, size_t *pitch, size_t width, size_t height) {
  return musaMallocPitch((void **)pointer, pitch, width, height);
}
template <typename T>
musaError_t musaMallocHost(T **pointer, size_t size, unsigned flags = 0) {
  return musaHostAlloc((void **)pointer, size, flags);
}
template <typename T>
musaError_t musaHostAlloc(T **pointer, size_t size, unsigned flags) {
  return musaHostAlloc((void **)pointer, size, flags);
}
template <typename T>
musaError_t musaHostGetDevicePointer(T **onDevice, void *onHost, unsigned flags) {
  return musaHostGetDevicePointer((void **)onDevice, onHost, flags);
}
template <typename T>
musaError_t musaMallocAsync(T **pointer, size_t size, musaStream_t stream) {
  return musaMallocAsync((void **)pointer, size, stream);
}
template <typename T>
musaError_t musaMallocFromPoolAsync(T **pointer, size_t size, musaMemPool_t pool,
                                    musaStream_t stream) {
  return musaMallocFromPoolAsync((void **)pointer, size, pool, stream);
}

/// CUDA 13 names a place with a musaMemLocation. Which form MUSA takes is unknown.
inline int musaportDeviceAt(musaMemLocation location) {
  return location.type == musaMemLocationTypeDevice ? location.id : musaCpuDeviceId;
}
inline musaError_t musaMemPrefetchAsync(const void *pointer, size_t size, musaMemLocation location,
                                        unsigned, musaStream_t stream = 0) {
  return musaMemPrefetchAsync(pointer, size, musaportDeviceAt(location), stream);
}
inline musaError_t musaMemAdvise(const void *pointer, size_t size, musaMemoryAdvise advice,
                                 musaMemLocation location) {
  return musaMemAdvise(pointer, size, advice, musaportDeviceAt(location));
}

/// CUDA 11's forms, which code for MUSA uses too.
inline musaError_t musaGraphInstantiate(musaGraphExec_t *executable, musaGraph_t graph,
                                        musaGraphNode_t *, char *, size_t) {
  return musaGraphInstantiate(executable, graph, 0);
}
inline musaError_t musaGraphExecUpdate(musaGraphExec_t executable, musaGraph_t graph,
                                       musaGraphNode_t *node, musaGraphExecUpdateResult *result) {
  musaGraphExecUpdateResultInfo info = {musaGraphExecUpdateError, 0, 0};
  const musaError_t status = musaGraphExecUpdate(executable, graph, &info);
  if (node)
    *node = info.errorNode;
  if (result)
    *result = info.result;
  return status;
}

inline musaError_t musaEventCreate(musaEvent_t *event, unsigned flags) {
  return musaEventCreateWithFlags(event, flags);
}

template <typename T>
musaError_t musaGetSymbolAddress(void **pointer, const T &symbol) {
  return musaGetSymbolAddress(pointer, (const void *)&symbol);
}
template <typename T>
musaError_t musaGetSymbolSize(size_t *size, const T &symbol) {
  return musaGetSymbolSize(size, (const void *)&symbol);
}
template <typename T>
musaError_t musaMemcpyToSymbol(const T &symbol, const void *from, size_t size, size_t offset = 0,
                               musaMemcpyKind kind = musaMemcpyHostToDevice) {
  return musaMemcpyToSymbol((const void *)&symbol, from, size, offset, kind);
}
template <typename T>
musaError_t musaMemcpyFromSymbol(void *to, const T &symbol, size_t size, size_t offset = 0,
                                 musaMemcpyKind kind = musaMemcpyDeviceToHost) {
  return musaMemcpyFromSymbol(to, (const void *)&symbol, size, offset, kind);
}
template <typename T>
musaError_t musaMemcpyToSymbolAsync(const T &symbol, const void *from, size_t size,
                                    size_t offset = 0, musaMemcpyKind kind = musaMemcpyHostToDevice,
                                    musaStream_t stream = 0) {
  return musaMemcpyToSymbolAsync((const void *)&symbol, from, size, offset, kind, stream);
}
template <typename T>
musaError_t musaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t size, size_t offset = 0,
                                      musaMemcpyKind kind = musaMemcpyDeviceToHost,
                                      musaStream_t stream = 0) {
  return musaMemcpyFromSymbolAsync(to, (const void *)&symbol, size, offset, kind, stream);
}

template <typename T>
musaError_t musaLaunchKernel(T *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t sharedBytes = 0, musaStream_t stream = 0) {
  return musaLaunchKernel((const void *)kernel, grid, block, arguments, sharedBytes, stream);
}
template <typename T>
musaError_t musaLaunchCooperativeKernel(T *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t sharedBytes = 0, musaStream_t stream = 0) {
  return musaLaunchCooperativeKernel((const void *)kernel, grid, block, arguments, sharedBytes,
                                     stream);
}
/// The arguments become those of the kernel's types first.
template <typename... Parameters, typename... Arguments>
musaError_t musaLaunchKernelEx(const musaLaunchConfig_t *configuration,
                               void (*kernel)(Parameters...), Arguments &&...arguments) {
  return [&](Parameters... converted) {
    void *pointers[] = {(void *)&converted..., 0};
    return musaLaunchKernelExC(configuration, (const void *)kernel, pointers);
  }(static_cast<Arguments &&>(arguments)...);
}
template <typename T>
musaError_t musaFuncGetAttributes(musaFuncAttributes *attributes, T *kernel) {
  return musaFuncGetAttributes(attributes, (const void *)kernel);
}
template <typename T>
musaError_t musaFuncSetAttribute(T *kernel, musaFuncAttribute attribute, int value) {
  return musaFuncSetAttribute((const void *)kernel, attribute, value);
}
template <typename T>
musaError_t musaFuncSetCacheConfig(T *kernel, musaFuncCache preference) {
  return musaFuncSetCacheConfig((const void *)kernel, preference);
}
template <typename T>
musaError_t musaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T kernel, int blockSize,
                                                          size_t sharedBytes) {
  return musaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, blockSize,
                                                       sharedBytes);
}

template <typename T>
musaError_t
musaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, T kernel, int blockSize,
                                                       size_t sharedBytes, unsigned int flags) {
  return musaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)kernel,
                                                                blockSize, sharedBytes, flags);
}

/// Gives the largest of the block sizes that keep the most threads resident.
template <typename SharedBytesFor, typename T>
musaError_t musaOccupancyMaxPotentialBlockSizeVariableSMem(int *gridSize, int *blockSize, T kernel,
                                                           SharedBytesFor sharedBytesFor,
                                                           int limit = 0) {
  musaFuncAttributes attributes;
  musaDeviceProp device;
  musaError_t status = musaFuncGetAttributes(&attributes, (const void *)kernel);
  if (status != musaSuccess || (status = musaGetDeviceProperties(&device, 0)) != musaSuccess)
    return status;
  if (limit <= 0 || limit > attributes.maxThreadsPerBlock)
    limit = attributes.maxThreadsPerBlock;
  int bestBlocks = 0;
  *blockSize = 0;
  for (int size = limit; size > 0; size = (size - 1) / device.warpSize * device.warpSize) {
    int blocks = 0;
    musaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, size, sharedBytesFor(size));
    if (blocks * size > bestBlocks * *blockSize) {
      bestBlocks = blocks;
      *blockSize = size;
    }
  }
  *gridSize = bestBlocks * device.multiProcessorCount;
  return musaSuccess;
}
template <typename T>
musaError_t musaOccupancyMaxPotentialBlockSize(int *gridSize, int *blockSize, T kernel,
                                               size_t sharedBytes = 0, int limit = 0) {
  return musaOccupancyMaxPotentialBlockSizeVariableSMem(
      gridSize, blockSize, kernel, [=](int) { return sharedBytes; }, limit);
}
}
#endif

#endif
