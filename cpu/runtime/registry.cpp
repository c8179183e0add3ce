#include "registry.h"

#include "allocations.h"
#include "device.h"
#include "errors.h"

#include <musaport_cpu/checks_abi.h>

#include <boost/core/demangle.hpp>

#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <unordered_map>

namespace musaport::cpu {
namespace {

struct Registry {
  std::mutex mutex;
  std::unordered_map<const void *, Kernel> kernels;
  std::unordered_map<const void *, Variable> variables;
  std::vector<SharedSlot> shared;
};

/// The unused bytes after each shared variable, in which a sanitizer catches an overrun.
constexpr size_t sharedGap = 256;

} // namespace

std::string Kernel::readableName() const {
  // With -fgpu-rdc, Clang adds a suffix to the name of a static kernel.
  const std::string own = name.substr(0, name.rfind("__intern__"));
  // A name without `_Z`, such as `f`, could be read as the mangled name of a type.
  return own.starts_with("_Z") ? boost::core::demangle(own.c_str()) : own;
}

Kernel &findKernel(const void *hostStub) {
  auto &registry = lasting<Registry>();
  const std::scoped_lock lock(registry.mutex);
  const auto found = registry.kernels.find(hostStub);
  require(found != registry.kernels.end(), musaErrorInvalidDeviceFunction);
  return found->second;
}

std::vector<Kernel *> kernelsNamed(std::string_view name) {
  auto &registry = lasting<Registry>();
  const std::scoped_lock lock(registry.mutex);
  std::vector<Kernel *> found;
  for (auto &[stub, kernel] : registry.kernels)
    if (kernel.name == name)
      found.push_back(&kernel);
  return found;
}

Variable findVariable(const void *hostShadow) {
  auto &registry = lasting<Registry>();
  const std::scoped_lock lock(registry.mutex);
  const auto found = registry.variables.find(hostShadow);
  require(found != registry.variables.end(), musaErrorInvalidSymbol);
  return found->second;
}

std::vector<SharedSlot> sharedSlots(size_t first) {
  auto &registry = lasting<Registry>();
  const std::scoped_lock lock(registry.mutex);
  return {registry.shared.begin() + static_cast<std::ptrdiff_t>(first), registry.shared.end()};
}

} // namespace musaport::cpu

using namespace musaport::cpu;

void musaportAddKernel(const void *hostStub, const char *name, RunRow runRow,
                       const unsigned *parameters, unsigned staticSharedBytes, unsigned maxThreads,
                       unsigned arch) {
  noteArchitecture(arch);
  auto &registry = lasting<Registry>();
  const std::scoped_lock lock(registry.mutex);
  Kernel &kernel = registry.kernels[hostStub];
  kernel.hostStub = hostStub;
  kernel.name = name;
  kernel.runRow = runRow;
  kernel.regions = {};
  kernel.isChecked = false;
  kernel.sharedSlots.clear();
  for (kernel.parameters.clear(); parameters[0] != 0; parameters += 2)
    kernel.parameters.push_back({parameters[0], parameters[1]});
  kernel.staticSharedBytes = staticSharedBytes;
  kernel.maxThreads =
      maxThreads != 0 && maxThreads < maxBlockThreads ? maxThreads : maxBlockThreads;
  kernel.maxDynamicSharedBytes = sharedBytesOn(arch) - staticSharedBytes;
  kernel.arch = arch;
}

void musaportAddRegions(const void *hostStub, const Region *regions, unsigned count) {
  findKernel(hostStub).regions = {regions, count};
}

void musaportAddSharedUse(const void *hostStub, const unsigned *offset, unsigned size) {
  findKernel(hostStub).sharedSlots.push_back({*offset, size});
}

void musaportMarkChecked(const void *hostStub) {
  findKernel(hostStub).isChecked = true;
}

void musaportAddDeviceData(void *start, unsigned long size) {
  if (size > 0)
    adopt({static_cast<char *>(start), size, Origin::variable});
}

void musaportAddVariable(const void *hostShadow, void *storage, unsigned long size) {
  const Variable variable{static_cast<char *>(storage), size};
  adopt({variable.storage, size, Origin::variable});
  auto &registry = lasting<Registry>();
  const std::scoped_lock lock(registry.mutex);
  registry.variables.insert_or_assign(hostShadow, variable);
}

void musaportAddShared(unsigned *offset, unsigned size, unsigned alignment, unsigned lowBits) {
  auto &registry = lasting<Registry>();
  const std::scoped_lock lock(registry.mutex);
  if (*offset != 0)
    return;
  const size_t end = registry.shared.empty()
                         ? staticSharedOffset
                         : registry.shared.back().offset + registry.shared.back().size;
  // Programs count on more alignment than they declare, since a card gives the first variable much.
  const size_t step = std::max<size_t>(alignment, 128);
  size_t start = (end + sharedGap + step - 1) / step * step;
  if (lowBits != 0)
    start += (lowBits - start) % sharedAddressesOfCard;
  if (start + size + sharedGap > sharedArenaSize) {
    std::fprintf(stderr, "%s: the program's __shared__ variables take more than 1 GiB in all\n",
                 modelName);
    std::abort();
  }
  *offset = static_cast<unsigned>(start);
  registry.shared.push_back({*offset, size});
}
