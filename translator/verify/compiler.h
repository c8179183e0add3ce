#pragma once

#include "toolchain/cuda.h"
#include "toolchain/process.h"
#include "toolchain/result_cache.h"
#include "toolchain/unit.h"

namespace musaport::verify {

struct CompilerOptions {
  CudaToolkit cuda;
  /// Empty: the unit's own, or sm_90.
  std::string arch;
  /// The words before nvcc, such as "ccache".
  std::vector<std::string> launcher;
  std::chrono::seconds timeLimit{600};
  bool keepsResults = true;
};

struct Compiled {
  /// Assembly, a cubin, or preprocessed text.
  std::string output;
  /// The first error. Empty on success.
  std::string error;
  bool timedOut = false;
};

/// One line that says why a compiler failed.
std::string firstError(const ProcessResult &result);

/// Compiles the versions of one unit, all in the same way.
class UnitCompiler {
public:
  /// Its files are named `stem` and some suffix. `cache` may be null.
  UnitCompiler(const CompilerOptions &options, const ResultCache *cache, std::filesystem::path stem)
      : options_(options), cache_(cache), stem_(std::move(stem)) {}

  /// Finds the way that works, so it comes first.
  Compiled compileOriginal(const Unit &unit);
  /// Kernels that are meant for NVRTC may compile for the device alone.
  [[nodiscard]] bool isDeviceOnly() const { return isDeviceOnly_; }
  Compiled compile(const Unit &unit);
  /// The device pass, for a CUDA unit that has been compiled.
  Compiled preprocess(const Unit &unit);

private:
  [[nodiscard]] std::vector<std::string> commandFor(const Unit &unit,
                                                    const std::vector<std::string> &action) const;
  /// Empty where the result is not to be cached.
  [[nodiscard]] std::string cacheKey(const Unit &unit,
                                     const std::vector<std::string> &action) const;
  Compiled run(const Unit &unit, const std::vector<std::string> &action);

  const CompilerOptions &options_;
  const ResultCache *cache_;
  std::filesystem::path stem_;
  /// What stands for __LINE__, so that shifted lines make no difference.
  std::string line_ = "1";
  bool isRelocatable_ = false;
  bool lacksHalfOperators_ = false;
  bool isDeviceOnly_ = false;
};

} // namespace musaport::verify
