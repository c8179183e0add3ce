#include "base/read_file.h"
#include "base/user_error.h"
#include "cli/cli.h"
#include "cli/options.h"
#include "report/plain_text.h"
#include "toolchain/own_toolkits.h"
#include "workspace/discover.h"
#include "workspace/safe_write.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

void portCheck(const fs::path &check, const fs::path &to, const RuleSet &rules, bool force) {
  Tree tree = discover({check}, {});
  llvm::raw_null_ostream nowhere;
  Report report(nowhere);
  const PortOptions options;
  port(tree, rules, options, *makeCopyOutput(tree, to, {force}), nowhere, report);
  if (report.hasFailures())
    throw UserError(report.totals().failures.front());
}

} // namespace

ExitStatus runSelftest(const std::vector<std::string> &arguments, Console console) {
  cxxopts::Options described("musaport selftest",
                             "Writes checks of the Math API, of every lowering and of our "
                             "assumptions about warps.\nThey need only an mcc and make.\n");
  described.custom_help("-o DIR [OPTION...]").set_width(100);
  // clang-format off
  described.add_options("General")
    ("o,output", "The folder to write", textValue(), "DIR")
    ("force", "Overwrite files that musaport did not write")
    ("h,help", "Print this help");
  // clang-format on
  const Options given(described, arguments);
  if (given.printHelp(console.results, {"General"}, {"-o selftest"}))
    return ExitDone;
  const fs::path folder = given.value("output");
  if (!given.paths().empty() || folder.empty())
    throw UserError("name the folder with -o DIR; see 'musaport selftest --help'");

  // The checks of lowerings are kept as CUDA, so that they test what this release makes of it.
  // Each is ported apart, since one statement can change how others are lowered.
  const std::set<fs::path> parts(fs::directory_iterator(findSelftest()), {});
  const RuleSet rules;
  for (const fs::path &part : parts)
    if (!fs::is_directory(part))
      addFile(folder / part.filename(), readFile(part), given.isSet("force"));
  for (const fs::path &part : parts)
    if (fs::is_directory(part))
      portCheck(part, folder / part.filename(), rules, given.isSet("force"));
  console.diagnostics << "To build and run the checks, in " << printable(folder.native())
                      << ": make MUSA_PATH=/usr/local/musa ARCH=mp_31\n";
  return ExitDone;
}

} // namespace musaport
