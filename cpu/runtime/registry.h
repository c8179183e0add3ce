// The kernels and variables that the loaded object files have registered.
#pragma once

#include <musaport_cpu/loops_abi.h>

#include <span>
#include <string>
#include <vector>

namespace musaport::cpu {

/// A static shared variable's place in a block's arena.
struct SharedSlot {
  unsigned offset;
  unsigned size;
};

struct Kernel {
  struct Parameter {
    unsigned size;
    unsigned alignment;
  };

  /// As the source has it, with its parameter types.
  [[nodiscard]] std::string readableName() const;

  const void *hostStub = nullptr;
  std::string name;
  /// It has the first if it runs on fibers, and the second if it runs as loops.
  RunRow runRow = nullptr;
  std::span<const Region> regions;
  std::vector<Parameter> parameters;
  std::vector<SharedSlot> sharedSlots;
  unsigned staticSharedBytes = 0;
  unsigned maxThreads = 0;
  unsigned maxDynamicSharedBytes = 0;
  unsigned arch = 0;
  bool isChecked = false;
};

struct Variable {
  char *storage;
  size_t size;
};

/// Only the pages that a block touches take memory.
constexpr size_t sharedArenaSize = size_t{1} << 30;
/// Static variables lie from here on, past the largest dynamic shared memory.
constexpr unsigned staticSharedOffset = 256 << 10;

/// These take the address by which host code knows the thing, and throw for any other.
Kernel &findKernel(const void *hostStub);
Variable findVariable(const void *hostShadow);
/// The kernels of this name, in all loaded files.
std::vector<Kernel *> kernelsNamed(std::string_view name);

/// In the order of their offsets, from the `first` one on.
std::vector<SharedSlot> sharedSlots(size_t first);

} // namespace musaport::cpu
