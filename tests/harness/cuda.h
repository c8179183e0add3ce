#pragma once

#include "harness/scratch.h"

namespace musaport::test {

/// A test that needs the CUDA toolkit, and is skipped without it.
class CudaTest : public ScratchTest {
protected:
  void SetUp() override;

  static fs::path cudaFolder() { return fs::path(MUSAPORT_NVCC).parent_path().parent_path(); }
  static fs::path shimFolder() { return sourceFolder() / "shim/include"; }
  /// The toolkit's include folder, as nvcc uses it.
  static fs::path cudaIncludeFolder();

  /// Runs nvcc on CUDA or MUSA source, with the shim on the include path.
  static Outcome nvcc(const std::vector<std::string> &arguments);
  /// Runs the host's C or C++ compiler, with the shim and CUDA on the include path.
  static Outcome hostCompiler(const std::string &compiler,
                              const std::vector<std::string> &arguments);
};

/// Passes if the program succeeded, and shows its output if not.
testing::AssertionResult succeeded(const Outcome &outcome);

} // namespace musaport::test
