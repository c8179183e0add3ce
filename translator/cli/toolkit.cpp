#include "base/finding.h"
#include "base/user_error.h"
#include "cli/cli.h"
#include "toolchain/own_toolkits.h"

namespace musaport {

ExitStatus runToolkit(const std::vector<std::string> &arguments, Console console) {
  bool isForCpu = false;
  for (const std::string &argument : llvm::drop_begin(arguments)) {
    if (argument == "--help" || argument == "-h") {
      console.results << "Usage: musaport toolkit [--cpu]\n\n"
                         "Prints the root of the stand-in MUSA toolkit, which builds MUSA code for "
                         "NVIDIA GPUs.\n\n"
                         "  --cpu   Print that of the CPU toolkit, a model of MUSA that runs "
                         "kernels on the CPU\n";
      return ExitDone;
    }
    if (argument != "--cpu")
      throw UserError("'toolkit' takes no arguments but --cpu, and got " + cite(argument));
    isForCpu = true;
  }
  console.results << (isForCpu ? findCpuToolkit() : findOwnToolkit()).native() << '\n';
  return ExitDone;
}

} // namespace musaport
