#pragma once

// The chain: each unit (units.h) is compiled from both trees (verify/compiler.h), its code is read
// (verify/machine_code.h) and compared (verify/verdict.h). A difference is put down to a rewrite
// only if musaport's own ports (reference_port.h) bear that out. remnants.h finds what no compiler
// minds.

#include "pipeline/port.h"
#include "verify/compiler.h"
#include "verify/verdict.h"

namespace musaport {

struct VerifyOptions {
  std::string original;
  std::string ported;
  std::vector<std::string> excludes;
  PortOptions port;
  UnitOptions units;
  verify::CompilerOptions compiler;
  /// The card whose branches the port takes, in place of NVIDIA's.
  std::optional<Target> as;
};

/// Gives each verdict to `onUnit` in order, on this thread. Throws UserError.
verify::Verification verifyPort(const VerifyOptions &options, const RuleSet &rules,
                                llvm::raw_ostream &progress,
                                llvm::function_ref<void(const verify::UnitVerdict &)> onUnit);

} // namespace musaport
