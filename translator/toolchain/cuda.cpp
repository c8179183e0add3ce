#include "toolchain/cuda.h"

#include "base/finding.h"
#include "base/read_file.h"
#include "base/user_error.h"

#include "llvm/Support/Program.h"

#include <cstdlib>

namespace fs = std::filesystem;

namespace musaport {
namespace {

/// Where nvcc should be, and what says so.
std::pair<fs::path, std::string> locateNvcc(const fs::path &chosen) {
  if (!chosen.empty())
    return {chosen / "bin/nvcc", "--cuda-path"};
  for (const char *variable : {"CUDACXX", "CUDA_HOME", "CUDA_PATH"}) {
    const char *value = std::getenv(variable);
    if (value == nullptr || *value == '\0')
      continue;
    if (llvm::StringRef(variable) != "CUDACXX")
      return {fs::path(value) / "bin/nvcc", variable};
    const auto found = llvm::sys::findProgramByName(value);
    return {found ? *found : value, variable};
  }
  const auto found = llvm::sys::findProgramByName("nvcc");
  return {found ? *found : "/usr/local/cuda/bin/nvcc", ""};
}

} // namespace

std::optional<CudaToolkit> findCudaIfAny(const fs::path &chosen) {
  const auto [nvcc, source] = locateNvcc(chosen);
  return source.empty() && !isFile(nvcc) ? std::nullopt : std::optional(findCuda(chosen));
}

CudaToolkit findCuda(const fs::path &chosen) {
  const auto [nvcc, source] = locateNvcc(chosen);
  if (!isFile(nvcc))
    throw UserError("nvcc is missing: " +
                    (source.empty() ? "it is not on PATH or in /usr/local/cuda"
                                    : source + " leads to " + cite(nvcc.native())) +
                    ". Install the CUDA toolkit, or give its folder with --cuda-path");
  for (const fs::path &program : {fs::absolute(nvcc), fs::canonical(nvcc)})
    for (const char *folder :
         {"targets/x86_64-linux/include", "targets/sbsa-linux/include", "include"})
      if (const fs::path include = program.parent_path().parent_path() / folder;
          isFile(include / "cuda_runtime.h"))
        return {fs::absolute(nvcc), fs::canonical(include)};
  throw UserError("the CUDA headers are missing: there is no include/cuda_runtime.h beside " +
                  cite(nvcc.native()) + ". Install them, or give a whole toolkit with --cuda-path");
}

} // namespace musaport
