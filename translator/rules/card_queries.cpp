#include "rules/card_queries.h"

#include "llvm/ADT/STLExtras.h"

namespace musaport {

llvm::ArrayRef<WrappedCall> capabilityQueries() {
  constexpr std::array<llvm::StringRef, 2> ofKernels{"CU_FUNC_ATTRIBUTE_PTX_VERSION",
                                                     "CU_FUNC_ATTRIBUTE_BINARY_VERSION"};
  static constexpr auto calls = std::to_array<WrappedCall>({
      {"cudaDeviceGetAttribute",
       "musaport_device_attribute",
       {"cudaDevAttrComputeCapabilityMajor", "cudaDevAttrComputeCapabilityMinor"}},
      {"cuDeviceGetAttribute",
       "musaport_driver_attribute",
       {"CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR",
        "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR"}},
      {"cuDeviceComputeCapability", "musaport_compute_capability"},
      {"cuFuncGetAttribute", "musaport_function_attribute", ofKernels},
      {"cuKernelGetAttribute", "musaport_kernel_attribute", ofKernels},
  });
  return calls;
}

llvm::ArrayRef<WrappedCall> dependentLaunchCalls() {
  static constexpr auto calls = std::to_array<WrappedCall>({
      {"cudaGridDependencySynchronize", "musaport_wait_for_earlier_kernels"},
      {"cudaTriggerProgrammaticLaunchCompletion", "musaport_let_next_kernel_start"},
  });
  return calls;
}

llvm::ArrayRef<WrappedCall> overlapAttributes() {
  static constexpr auto attributes = std::to_array<WrappedCall>({
      {"cudaLaunchAttributeProgrammaticStreamSerialization", "musaport_overlap_attribute"},
      {"CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION",
       "musaport_driver_overlap_attribute"},
  });
  return attributes;
}

llvm::StringRef unwrapped(llvm::StringRef wrapper) {
  for (const llvm::ArrayRef<WrappedCall> calls :
       {capabilityQueries(), dependentLaunchCalls(), overlapAttributes()})
    for (const WrappedCall &call : calls)
      if (call.wrapper == wrapper)
        return call.cuda;
  return {};
}

} // namespace musaport
