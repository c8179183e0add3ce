#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace musaport {

/// What makes Clang read MUSA, whose language is its CUDA mode under other macros. The device pass
/// also needs __MUSA_ARCH__.
inline std::vector<std::string> musaLanguageFlags() {
  return {"-x", "cuda", "-nocudainc", "-nocudalib", "--cuda-feature=+ptx78",
          // This version has Clang launch kernels through the two functions of the prelude.
          "-Xclang", "-target-sdk-version=12.0", "-U__CUDA_ARCH__", "-U__CUDA_ARCH_LIST__",
          "-U__NVPTX__", "-U__PTX__", "-D__MUSACC__", "-D__MUSA__",
          // The real mcc is Clang 14, for which this was not yet an error.
          "-Wno-missing-template-arg-list-after-template-kw"};
}

/// The same, with the CPU toolkit's built-in declarations.
inline std::vector<std::string> cpuToolkitFlags(const std::filesystem::path &toolkit,
                                                int warpSize) {
  std::vector<std::string> flags = musaLanguageFlags();
  flags.insert(flags.end(), {"-DMUSAPORT_CPU_WARP_SIZE=" + std::to_string(warpSize), "-include",
                             toolkit / "include/musaport_cpu/prelude.h"});
  return flags;
}

} // namespace musaport
