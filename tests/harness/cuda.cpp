#include "harness/cuda.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace musaport::test {

void CudaTest::SetUp() {
  ScratchTest::SetUp();
  if (!fs::exists(MUSAPORT_NVCC))
    MUSAPORT_MISSING_TOOL("nvcc was not found");
}

fs::path CudaTest::cudaIncludeFolder() {
  static const fs::path folder = [] {
    const Outcome folders =
        execute({"env", std::string("CUDACXX=") + MUSAPORT_NVCC,
                 sourceFolder() / "shim/toolkit/bin/mcc", "--print-cuda-folders=include"});
    return fs::canonical(llvm::StringRef(folders.out).split('\n').first.str());
  }();
  return folder;
}

Outcome CudaTest::nvcc(const std::vector<std::string> &arguments) {
  std::vector<std::string> command{MUSAPORT_NVCC, "-ccbin",     MUSAPORT_CXX, "-x",
                                   "cu",          "-std=c++17", "-I",         shimFolder()};
  llvm::append_range(command, arguments);
  return execute(command);
}

Outcome CudaTest::hostCompiler(const std::string &compiler,
                               const std::vector<std::string> &arguments) {
  std::vector<std::string> command{
      compiler,     "-Wall",    "-Wextra",           "-Werror",  "-I",
      shimFolder(), "-isystem", cudaIncludeFolder(), "-isystem", cudaIncludeFolder() / "cccl"};
  llvm::append_range(command, arguments);
  return execute(command);
}

testing::AssertionResult succeeded(const Outcome &outcome) {
  if (outcome.status == 0)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "exit " << outcome.status << "\n"
                                     << outcome.out << outcome.err;
}

} // namespace musaport::test
