#include "pipeline/explain.h"

#include "base/user_error.h"
#include "cli/cli.h"
#include "cli/settings.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport {

ExitStatus runExplain(const std::vector<std::string> &arguments, Console console) {
  cxxopts::Options described(
      "musaport explain",
      "Says what a CUDA or MUSA name corresponds to, or what a finding means.\n");
  described.custom_help("NAME|FINDING-ID... [OPTION...]").set_width(100);
  // clang-format off
  described.add_options()
    ("rules", "Lay your own rows over the built-in rules", textValue(), "FILE")
    ("h,help", "Show this help");
  // clang-format on
  const Options given(described, arguments);
  if (given.printHelp(console.results, {}, {"cudaMallocAsync", "warp-size"}))
    return ExitDone;
  if (given.paths().empty())
    throw UserError("give a name or a finding id; see 'musaport explain --help'");
  const std::unique_ptr<RuleSet> rules =
      readRules({.ruleFiles = given.values("rules")},
                ProjectFile::find(std::filesystem::current_path()).get(), defaultTarget);
  llvm::ListSeparator blankLine("\n");
  for (const std::string &name : given.paths())
    console.results << blankLine << explain(name, *rules);
  return ExitDone;
}

} // namespace musaport
