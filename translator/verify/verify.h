#pragma once

// `verify` shows that a port means what its original does. Each translation unit (analysis/units.h)
// is compiled from both trees with nvcc (compiler.h), and its machine code is read (machine_code.h)
// and compared (verdict.h). A difference is put down to a rewrite only if musaport's own port of
// the original (reference_port.h) has the same code. A CUDA name that was left in the port compiles
// to the same code too, so remnants.h looks for those.

#include "pipeline/port.h"
#include "verify/compiler.h"
#include "verify/verdict.h"

namespace musaport {

struct VerifyOptions {
  std::string original;
  std::string ported;
  std::vector<std::string> excludes;
  /// The options that the port was made with, as far as they are known.
  PortOptions port;
  /// False where no manifest records one set for all files, as after -i or --diff.
  bool knowsOptions = false;
  /// The port was made without -p, so Clang read units that a build's commands may leave out.
  bool portReadAllUnits = false;
  UnitOptions units;
  /// Where the commands of the port's own build are. Empty: it gets the original's flags.
  std::filesystem::path portedBuild;
  verify::CompilerOptions compiler;
  /// The card whose branches the port takes, in place of NVIDIA's.
  std::optional<Target> as;
};

/// Gives each verdict to `onUnit` in order, on this thread. Throws UserError.
verify::Verification verifyPort(const VerifyOptions &options, const RuleSet &rules,
                                llvm::raw_ostream &progress,
                                llvm::function_ref<void(const verify::UnitVerdict &)> onUnit);

} // namespace musaport
