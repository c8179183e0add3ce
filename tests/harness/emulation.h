#pragma once

#include "base/read_file.h"
#include "harness/ptx_forms.h"

namespace musaport::test {

/// Ports one of the programs in selftest/ptx/ that check themselves, from in/ to out/.
class EmulationTest : public ScratchTest {
protected:
  static Files filesOf(const std::string &name) {
    return {{name + ".cu", readFile(ptxFolder() / (name + ".cu"))},
            {"self_check.h", readFile(ptxFolder() / "self_check.h")}};
  }

  static Outcome portProgram(const std::string &name, std::vector<std::string> options = {}) {
    options.insert(options.end(), {"--fail-on", "error"});
    return portTree(filesOf(name), options);
  }

  static void expectPassesOnCpu(const std::string &name, const std::string &flag) {
    EXPECT_EQ(buildAndRunOnCpu({flag, "-w", "out/" + name + ".mu"}).out, "passed\n") << flag;
  }

  /// Ports `code` beside self_check.h, with a main that runs its kernel `k`, and runs that.
  static Outcome runKernel(const std::string &code, int threads, Files others = {}) {
    others["self_check.h"] = readFile(ptxFolder() / "self_check.h");
    others["a.cu"] = "#include \"self_check.h\"\n" + code + "\nint main() { run(\"k\", k, " +
                     std::to_string(threads) + "); }\n";
    fs::remove_all("in");
    fs::remove_all("out");
    portTree(others, {"--fail-on", "error"});
    return buildAndRunOnCpu({"-w", "out/a.mu"});
  }
};

} // namespace musaport::test
