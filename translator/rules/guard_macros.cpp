#include "rules/guard_macros.h"

#include "llvm/ADT/StringExtras.h"

#include <array>

namespace musaport {

llvm::ArrayRef<GuardMacro> guardMacros() {
  using enum GuardFamily;
  static constexpr std::array<GuardMacro, 7> macros{{
      {"__CUDA_ARCH__", Arch, "MUSAPORT_CUDA_ARCH", "MUSAPORT_NVIDIA_ARCH", 0},
      {"CUDA_VERSION", Version, "MUSAPORT_CUDA_VERSION", "MUSAPORT_NVIDIA_CUDA_VERSION", 12080},
      {"CUDART_VERSION", Version, "MUSAPORT_CUDART_VERSION", "MUSAPORT_NVIDIA_CUDART_VERSION",
       12080},
      {"__CUDACC_VER_MAJOR__", Version, "MUSAPORT_CUDACC_VER_MAJOR",
       "MUSAPORT_NVIDIA_CUDACC_VER_MAJOR", 12},
      {"__CUDACC_VER_MINOR__", Version, "MUSAPORT_CUDACC_VER_MINOR",
       "MUSAPORT_NVIDIA_CUDACC_VER_MINOR", 8},
      {"__CUDACC_VER_BUILD__", Version, "MUSAPORT_CUDACC_VER_BUILD",
       "MUSAPORT_NVIDIA_CUDACC_VER_BUILD", 0},
      {"__NVCC__", Compiler, "__MUSACC__", "MUSAPORT_NVCC", 1},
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

bool isOtherVendors(llvm::StringRef name) {
  return name.starts_with("__gfx") ||
         llvm::any_of(llvm::split(name, '_'), [](llvm::StringRef part) {
           return llvm::is_contained(
               {"HIP", "HIPCC", "HIPBLAS", "HCC", "ROCM", "AMDGCN", "SYCL", "NVCOMPILER"}, part);
         });
}

} // namespace musaport
