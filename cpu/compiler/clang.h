#pragma once

#include "command_line.h"

#include <filesystem>

namespace musaport::cpu {

/// Clang has failed, and has said why.
struct ClangFailed {};

/// Runs the Clang whose LLVM mcc was built with, since the two exchange modules.
class Clang {
public:
  /// Throws UserError if there is none.
  Clang(const std::filesystem::path &scratch, bool isDryRun);

  /// Passes on what Clang says, with notes on the names that it did not find. `target` is the
  /// architecture that a device pass is for. Throws ClangFailed.
  void run(const Words &arguments, const char *target = nullptr) const;

private:
  std::string program_;
  std::filesystem::path log_;
  bool isDryRun_;
};

/// Clang needs an NVIDIA architecture for the device pass. Nothing of it remains in the result.
constexpr const char *nominalArchitecture = "sm_90";

} // namespace musaport::cpu
