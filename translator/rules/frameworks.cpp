#include "rules/frameworks.h"

#include "llvm/ADT/STLExtras.h"

namespace musaport {

bool isInTorchCudaFolder(llvm::StringRef path) {
  return llvm::any_of(
      std::array{"ATen/cuda/", "ATen/native/cuda/", "c10/cuda/", "THC/", "torch/csrc/cuda/"},
      [&](llvm::StringRef folder) {
        const llvm::StringRef before = path.split(folder).first;
        return before.size() < path.size() && before.take_back().find_first_of("<\"/") == 0;
      });
}

} // namespace musaport
