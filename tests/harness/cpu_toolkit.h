#pragma once

#include "harness/cuda.h"

namespace musaport::test {

inline fs::path cpuToolkit() {
  return fs::path(MUSAPORT_BUILD_DIR) / "lib/musaport-cpu";
}

/// Runs the CPU toolkit's mcc.
inline Outcome cpuMcc(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), cpuToolkit() / "bin/mcc");
  return execute(arguments);
}

/// Builds ./program with the CPU toolkit, and runs it. A build that fails is the outcome.
inline Outcome buildAndRunOnCpu(std::vector<std::string> arguments) {
  arguments.insert(arguments.end(), {"-o", "program"});
  const Outcome build = cpuMcc(std::move(arguments));
  EXPECT_TRUE(succeeded(build));
  return build.status != 0 ? build : execute({"./program"});
}

} // namespace musaport::test
