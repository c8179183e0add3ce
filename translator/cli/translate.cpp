#include "base/user_error.h"
#include "cli/cli.h"
#include "cli/job.h"
#include "report/running_report.h"

namespace musaport {
namespace {

cxxopts::Options describeOptions() {
  cxxopts::Options options("musaport translate",
                           "Ports CUDA files or trees to MUSA. With no output option, x.cu gives "
                           "x.mu and dir gives dir_musa.\n");
  options.custom_help("PATH... [OPTION...]").set_width(100);
  // clang-format off
  options.add_options("Output")
    ("o,output", "Write a ported copy into DIR", textValue(), "DIR")
    ("i,inplace", "Rewrite and rename the inputs")
    ("t,terminal", "Print the ported sources")
    ("c,create", "Write FILE.mt beside each source")
    ("diff", "Print a patch for git apply")
    ("force", "Overwrite output files that musaport did not write");
  // clang-format on
  Job::addOptions(options, "never");
  return options;
}

std::unique_ptr<Output> chooseOutput(const Options &options, const Tree &tree) {
  const auto isSet = [&](const char *option) { return options.isSet(option); };
  const auto folders = options.values("output");
  const auto modes = llvm::count_if(std::array{"inplace", "terminal", "create", "diff"}, isSet);
  if (modes + std::ssize(folders) > 1)
    throw UserError("choose only one of -o, -i, -t, -c and --diff");
  if (isSet("inplace"))
    return makeInPlaceOutput(tree, isSet("force"));
  if (isSet("terminal"))
    return makeTerminalOutput();
  if (isSet("create"))
    return makeSuffixOutput(isSet("force"));
  if (isSet("diff"))
    return makePatchOutput(tree);
  if (folders.empty())
    return makeCopyOutput(tree, std::nullopt, isSet("force"));
  if (folders.front().empty())
    throw UserError("-o needs a folder's name");
  return makeCopyOutput(tree, folders.front(), isSet("force"));
}

} // namespace

ExitStatus runTranslate(const std::vector<std::string> &arguments, Console console) {
  cxxopts::Options described = describeOptions();
  const Options given(described, arguments);
  if (given.isSet("help")) {
    console.results << described.help({"Output", "Translation", "General"});
    return ExitDone;
  }
  if (given.paths().empty())
    throw UserError("name a file or folder to translate; see 'musaport translate --help'");
  // FILE.mt leaves every file its name, so includes must keep theirs.
  Job job(given, {.keepExtensions = given.isSet("create")});
  const std::unique_ptr<Output> output = chooseOutput(given, job.tree());
  RunningReport report(console.diagnostics);
  job.run(*output, console.results, report);
  console.results.flush();
  report.printSummary();
  return job.statusFor(report);
}

} // namespace musaport
