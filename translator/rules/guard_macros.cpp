#include "rules/guard_macros.h"

#include <array>

namespace musaport {

llvm::ArrayRef<GuardMacro> guardMacros() {
  using enum GuardFamily;
  static constexpr auto macros = std::to_array<GuardMacro>({
      {"__CUDA_ARCH__", Arch, "MUSAPORT_CUDA_ARCH", "MUSAPORT_NVIDIA_ARCH"},
      {"CUDA_VERSION", Version, "MUSAPORT_CUDA_VERSION", "MUSAPORT_NVIDIA_CUDA_VERSION"},
      {"CUDART_VERSION", Version, "MUSAPORT_CUDART_VERSION", "MUSAPORT_NVIDIA_CUDART_VERSION"},
      {"__CUDACC_VER_MAJOR__", Version, "MUSAPORT_CUDACC_VER_MAJOR",
       "MUSAPORT_NVIDIA_CUDACC_VER_MAJOR"},
      {"__CUDACC_VER_MINOR__", Version, "MUSAPORT_CUDACC_VER_MINOR",
       "MUSAPORT_NVIDIA_CUDACC_VER_MINOR"},
      {"__CUDACC_VER_BUILD__", Version, "MUSAPORT_CUDACC_VER_BUILD",
       "MUSAPORT_NVIDIA_CUDACC_VER_BUILD"},
      {"__NVCC__", Compiler, "__MUSACC__", "MUSAPORT_NVCC"},
      {"__CUDA_ARCH_LIST__", Arch, "MUSAPORT_CUDA_ARCH_LIST"},
      {"__CUDA_ARCH_SPECIFIC__", Arch, "MUSAPORT_CUDA_ARCH_SPECIFIC"},
      {"__CUDA_ARCH_FAMILY_SPECIFIC__", Arch, "MUSAPORT_CUDA_ARCH_FAMILY_SPECIFIC"},
      {"__CUDA_ARCH_FEAT_SM90_ALL", Arch, "MUSAPORT_CUDA_ARCH_FEAT_SM90_ALL"},
      {"__CUDA_ARCH_FEAT_SM100_ALL", Arch, "MUSAPORT_CUDA_ARCH_FEAT_SM100_ALL"},
      {"__CUDA_ARCH_FEAT_SM101_ALL", Arch, "MUSAPORT_CUDA_ARCH_FEAT_SM101_ALL"},
      {"__CUDA_ARCH_FEAT_SM103_ALL", Arch, "MUSAPORT_CUDA_ARCH_FEAT_SM103_ALL"},
      {"__CUDA_ARCH_FEAT_SM110_ALL", Arch, "MUSAPORT_CUDA_ARCH_FEAT_SM110_ALL"},
      {"__CUDA_ARCH_FEAT_SM120_ALL", Arch, "MUSAPORT_CUDA_ARCH_FEAT_SM120_ALL"},
      {"__CUDA_ARCH_FEAT_SM121_ALL", Arch, "MUSAPORT_CUDA_ARCH_FEAT_SM121_ALL"},
  });
  return macros;
}

const GuardMacro *findGuardMacro(llvm::StringRef name) {
  if (!name.starts_with("__") && !name.starts_with("CUDA") && !name.starts_with("MUSAPORT_"))
    return nullptr;
  for (const GuardMacro &macro : guardMacros())
    if (name == macro.cuda || name == macro.nvidiaOnly ||
        (name == macro.portable && macro.family != GuardFamily::Compiler))
      return &macro;
  return nullptr;
}

} // namespace musaport
