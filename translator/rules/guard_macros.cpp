#include "rules/guard_macros.h"

#include <array>

namespace musaport {

llvm::ArrayRef<GuardMacro> guardMacros() {
  using enum GuardFamily;
  static constexpr std::array<GuardMacro, 7> macros{{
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
  }};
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
