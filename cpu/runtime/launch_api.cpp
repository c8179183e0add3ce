// The API that launches kernels and asks about them.

#include "device.h"
#include "errors.h"
#include "grid.h"
#include "launch_count.h"
#include "stream.h"

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <dlfcn.h>
#include <span>
#include <utility>

using namespace musaport::cpu;

namespace {

struct Configuration {
  dim3 grid;
  dim3 block;
  size_t sharedBytes;
  musaStream_t stream;
};

/// A stack, because a launch's arguments may launch kernels too. It needs no destructor, since the
/// destructors of static objects may still launch.
constexpr size_t mostNestedLaunches = 4;
thread_local Configuration configurations[mostNestedLaunches];
thread_local size_t configurationCount = 0;

bool fitsWithin(dim3 size, const int (&most)[3]) {
  const auto fits = [](unsigned side, int limit) {
    return side >= 1 && side <= static_cast<unsigned>(limit);
  };
  return fits(size.x, most[0]) && fits(size.y, most[1]) && fits(size.z, most[2]);
}

size_t blocksPerMultiprocessor(const musaDeviceProp &device, const Kernel &kernel, size_t threads,
                               size_t dynamicSharedBytes) {
  if (threads > kernel.maxThreads || dynamicSharedBytes > kernel.maxDynamicSharedBytes)
    return 0;
  const auto warp = static_cast<size_t>(device.warpSize);
  return std::min({static_cast<size_t>(device.maxBlocksPerMultiProcessor),
                   static_cast<size_t>(device.maxThreadsPerMultiProcessor) /
                       ((threads + warp - 1) / warp * warp),
                   sharedBytesOn(kernel.arch) /
                       std::max<size_t>(kernel.staticSharedBytes + dynamicSharedBytes, 1)});
}

musaError_t launch(const void *hostStub, const Configuration &wanted, void **arguments,
                   bool isCooperative) {
  return onDevice([&] {
    Kernel &kernel = findKernel(hostStub);
    const musaDeviceProp device = deviceProperties();
    require(fitsWithin(wanted.grid, device.maxGridSize) &&
                fitsWithin(wanted.block, device.maxThreadsDim) &&
                volumeOf(wanted.block) <= maxBlockThreads,
            musaErrorInvalidConfiguration);
    const size_t resident =
        workerCount() *
        blocksPerMultiprocessor(device, kernel, volumeOf(wanted.block), wanted.sharedBytes);
    require(resident > 0 && (arguments != nullptr || kernel.parameters.empty()));
    require(!isCooperative || volumeOf(wanted.grid) <= resident,
            musaErrorCooperativeLaunchTooLarge);
    const auto call = std::make_shared<KernelCall>(Launch{&kernel, wanted.grid, wanted.block,
                                                          static_cast<unsigned>(wanted.sharedBytes),
                                                          resident, isCooperative},
                                                   arguments);
    const auto run = [call] {
      countLaunch();
      std::make_shared<Grid>(call)->run();
    };
    submit(wanted.stream, {run, musaGraphNodeTypeKernel, call});
  });
}

bool hasLargerClusters(const musaLaunchConfig_t &configuration) {
  return std::ranges::any_of(
      std::span(configuration.attrs, configuration.numAttrs), [](const musaLaunchAttribute &each) {
        return each.id == musaLaunchAttributeClusterDimension &&
               each.val.clusterDim.x * each.val.clusterDim.y * each.val.clusterDim.z != 1;
      });
}

} // namespace

unsigned __musaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes,
                                     musaStream_t stream) {
  if (configurationCount == mostNestedLaunches)
    return remember(musaErrorInvalidConfiguration);
  configurations[configurationCount++] = {grid, block, sharedBytes, stream};
  return musaSuccess;
}

musaError_t __musaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *sharedBytes,
                                       musaStream_t *stream) {
  // A kernel that is called like a function gets an empty grid, which its launch then refuses.
  const bool isConfigured = configurationCount > 0;
  const Configuration last =
      isConfigured ? configurations[--configurationCount] : Configuration{0, 0, 0, nullptr};
  *grid = last.grid;
  *block = last.block;
  *sharedBytes = last.sharedBytes;
  *stream = last.stream;
  return isConfigured ? musaSuccess : musaErrorMissingConfiguration;
}

musaError_t musaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t sharedBytes, musaStream_t stream) {
  return launch(kernel, {grid, block, sharedBytes, stream}, arguments, /*isCooperative=*/false);
}

musaError_t musaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t sharedBytes, musaStream_t stream) {
  return launch(kernel, {grid, block, sharedBytes, stream}, arguments, /*isCooperative=*/true);
}

musaError_t musaLaunchKernelExC(const musaLaunchConfig_t *configuration, const void *kernel,
                                void **arguments) {
  if (configuration == nullptr)
    return remember(musaErrorInvalidValue);
  if (hasLargerClusters(*configuration))
    return remember(musaErrorNotSupported);
  const auto &[grid, block, sharedBytes, stream, attributes, count] = *configuration;
  bool isCooperative = false;
  // The other attributes only allow more speed.
  for (const auto &[id, value] : std::span(attributes, count))
    isCooperative |= id == musaLaunchAttributeCooperative && value.cooperative != 0;
  return launch(kernel, {grid, block, sharedBytes, stream}, arguments, isCooperative);
}

musaError_t musaGetDriverEntryPoint(const char *name, void **function, unsigned long long flags,
                                    musaDriverEntryPointQueryResult *outcome) {
  return onDevice([&] {
    require(name != nullptr && flags == musaEnableDefault);
    // The driver's names have a capital after `mu`, and the runtime's and the libraries' do not.
    const bool isOfDriver = std::string_view(name).starts_with("mu") && std::isupper(name[2]) != 0;
    give(function, isOfDriver ? dlsym(RTLD_DEFAULT, name) : nullptr);
    if (outcome != nullptr)
      *outcome =
          *function != nullptr ? musaDriverEntryPointSuccess : musaDriverEntryPointSymbolNotFound;
  });
}

musaError_t musaGetDriverEntryPointByVersion(const char *name, void **function, unsigned,
                                             unsigned long long flags,
                                             musaDriverEntryPointQueryResult *outcome) {
  return musaGetDriverEntryPoint(name, function, flags, outcome);
}

// A function of the driver API is its kernel's stub.
musaError_t musaGetFuncBySymbol(musaFunction_t *function, const void *kernel) {
  return onDevice([&] { give(function, const_cast<void *>(findKernel(kernel).hostStub)); });
}

musaError_t musaFuncGetAttributes(musaFuncAttributes *attributes, const void *kernel) {
  return onDevice([&] {
    const Kernel &found = findKernel(kernel);
    give(attributes, musaFuncAttributes{.sharedSizeBytes = found.staticSharedBytes,
                                        .maxThreadsPerBlock = static_cast<int>(found.maxThreads),
                                        .ptxVersion = static_cast<int>(found.arch / 10),
                                        .binaryVersion = static_cast<int>(found.arch / 10),
                                        .maxDynamicSharedSizeBytes =
                                            static_cast<int>(found.maxDynamicSharedBytes),
                                        .preferredShmemCarveout = musaSharedmemCarveoutDefault});
  });
}

musaError_t musaFuncSetAttribute(const void *kernel, musaFuncAttribute attribute, int value) {
  return onDevice([&] {
    Kernel &found = findKernel(kernel);
    if (attribute == musaFuncAttributePreferredSharedMemoryCarveout) {
      require(value >= musaSharedmemCarveoutDefault && value <= musaSharedmemCarveoutMaxShared);
      return;
    }
    // It only allows larger clusters, whose launch fails all the same.
    if (attribute == musaFuncAttributeNonPortableClusterSizeAllowed)
      return;
    require(attribute == musaFuncAttributeMaxDynamicSharedMemorySize && value >= 0);
    // Templates often compute this size, so that no finding tells of it.
    const unsigned room = sharedBytesOn(found.arch) - found.staticSharedBytes;
    if (std::cmp_greater(value, room))
      std::fprintf(stderr,
                   "%s: warning: a kernel asks for %d bytes of dynamic shared memory, and its "
                   "target has %u for that\n",
                   modelName, value, room);
    require(std::cmp_less_equal(value, room));
    found.maxDynamicSharedBytes = static_cast<unsigned>(value);
  });
}

musaError_t musaFuncSetCacheConfig(const void *kernel, musaFuncCache preference) {
  return onDevice([&] {
    findKernel(kernel);
    require(preference <= musaFuncCachePreferEqual);
  });
}

musaError_t musaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                          int blockSize, size_t sharedBytes) {
  return onDevice([&] {
    require(blockSize > 0);
    give(blocks, blocksPerMultiprocessor(deviceProperties(), findKernel(kernel),
                                         static_cast<size_t>(blockSize), sharedBytes));
  });
}

// The flags choose a cache's policy, which the model does not have.
musaError_t musaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel,
                                                                   int blockSize,
                                                                   size_t sharedBytes, unsigned) {
  return musaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, blockSize, sharedBytes);
}

musaError_t musaOccupancyMaxActiveClusters(int *clusters, const void *kernel,
                                           const musaLaunchConfig_t *configuration) {
  return onDevice([&] {
    require(configuration != nullptr && volumeOf(configuration->blockDim) > 0);
    require(!hasLargerClusters(*configuration), musaErrorNotSupported);
    give(clusters, static_cast<int>(workerCount() *
                                    blocksPerMultiprocessor(deviceProperties(), findKernel(kernel),
                                                            volumeOf(configuration->blockDim),
                                                            configuration->dynamicSmemBytes)));
  });
}
