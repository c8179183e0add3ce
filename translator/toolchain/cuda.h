#pragma once

#include <filesystem>
#include <optional>

namespace musaport {

struct CudaToolkit {
  std::filesystem::path nvcc;
  std::filesystem::path include;
};

/// Looks in `chosen`, or else at CUDACXX, CUDA_HOME, CUDA_PATH, PATH and /usr/local/cuda. The first
/// of these that is set decides. Throws UserError that names what is missing.
CudaToolkit findCuda(const std::filesystem::path &chosen);
/// The same, but empty if nothing says where a toolkit is, and none is in the usual places.
std::optional<CudaToolkit> findCudaIfAny(const std::filesystem::path &chosen);

} // namespace musaport
