#pragma once

#include <filesystem>

namespace musaport {

struct CudaToolkit {
  std::filesystem::path nvcc;
  std::filesystem::path include;
};

/// Looks in `chosen`, or else at CUDACXX, CUDA_HOME, CUDA_PATH, PATH and /usr/local/cuda. The first
/// of these that is set decides. Throws UserError that names what is missing.
CudaToolkit findCuda(const std::filesystem::path &chosen);

} // namespace musaport
