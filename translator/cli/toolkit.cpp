#include "base/finding.h"
#include "base/user_error.h"
#include "cli/cli.h"

#include <filesystem>

namespace fs = std::filesystem;

namespace musaport {

ExitStatus runToolkit(const std::vector<std::string> &arguments, Console console) {
  if (arguments.size() == 2 && (arguments[1] == "--help" || arguments[1] == "-h")) {
    console.results << "Usage: musaport toolkit\n\nPrints the root of the stand-in MUSA toolkit, "
                       "which builds MUSA code for NVIDIA GPUs.\n";
    return ExitDone;
  }
  if (arguments.size() > 1)
    throw UserError("'toolkit' takes no arguments, but got " + cite(arguments[1]));
  const fs::path root =
      fs::canonical("/proc/self/exe").parent_path().parent_path() / "lib/musaport";
  if (!fs::exists(root / "bin/mcc"))
    throw UserError(root,
                    "the stand-in toolkit is missing; it belongs beside the program's bin folder");
  console.results << root.native() << '\n';
  return ExitDone;
}

} // namespace musaport
