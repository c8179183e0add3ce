#pragma once

#include "harness/cpu_toolkit.h"

namespace musaport::test {

/// The groups of selftest/ptx/forms.txt.
inline constexpr std::array ptxGroups{"integer", "logic",  "float", "half", "compare",
                                      "convert", "memory", "warp",  "sm100"};

inline fs::path ptxFolder() {
  return sourceFolder() / "selftest/ptx";
}

/// Runs ptx-check on the forms of a group.
class PtxFormsTest : public CudaTest {
protected:
  static Outcome ptxCheck(const std::string &group, std::vector<std::string> arguments = {}) {
    arguments.insert(arguments.begin(), {MUSAPORT_PTX_CHECK, ptxFolder() / "forms.txt", group});
    return execute(arguments);
  }

  /// Makes forms.so of out/forms.mu, with the CPU toolkit.
  static void buildForms(const std::string &target = "mp_31") {
    EXPECT_TRUE(
        succeeded(cpuMcc({"-O1", "-w", "--offload-arch=" + target, "-I" + ptxFolder().native(),
                          "-shared", "-fPIC", "out/forms.mu", "-o", "forms.so"})));
  }

  /// Runs out/forms.mu on the CPU toolkit, against the model of the ISA.
  static Outcome checkOnCpu(const std::string &group, const std::string &target = "mp_31") {
    buildForms(target);
    return ptxCheck(group, {"./forms.so"});
  }
};

} // namespace musaport::test
