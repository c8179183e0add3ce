#pragma once

#include "support/host_device.h"

namespace musaport::test {

/// The groups of tests/ptx/forms.txt.
inline constexpr std::array ptxGroups{"integer", "logic",  "float", "half", "compare",
                                      "convert", "memory", "warp",  "sm100"};

/// Runs ptx-check on the forms of a group.
class PtxFormsTest : public HostDeviceTest {
protected:
  static Outcome ptxCheck(const std::string &group, std::vector<std::string> arguments = {}) {
    arguments.insert(arguments.begin(), {MUSAPORT_PTX_CHECK, ptxFolder() / "forms.txt", group});
    return execute(arguments);
  }

  /// Runs out/forms.mu on the host, against the model of the ISA.
  static Outcome checkOnHost(const std::string &group) {
    EXPECT_TRUE(succeeded(compileForHost({"-shared", "-fPIC", "out/forms.mu", "-o", "forms.so"})));
    return ptxCheck(group, {"./forms.so"});
  }
};

} // namespace musaport::test
