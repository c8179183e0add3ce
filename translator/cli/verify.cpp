#include "verify/verify.h"

#include "base/user_error.h"
#include "cli/cli.h"
#include "cli/job.h"
#include "workspace/discover.h"

#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

namespace musaport {
namespace {

cxxopts::Options describeVerify() {
  cxxopts::Options options(
      "musaport verify",
      "Compiles a CUDA tree and its port with nvcc, the port through the shim, and compares the "
      "code.\nIt needs no GPU, and says nothing about a MUSA card.\n");
  options.custom_help("ORIGINAL PORTED [OPTION...] [-- NVCC-FLAG...]").set_width(100);
  // clang-format off
  options.add_options("Compiling")
    ("arch", "The NVIDIA architecture (default: the build's, or sm_90)", textValue(), "ARCH")
    ("as", "Compile the port's branches for a MUSA card: mp_21, mp_22, mp_31, mp_32", textValue(), "ARCH")
    ("compiler-launcher", "Run nvcc through this, such as ccache", textValue(), "COMMAND")
    ("timeout", "Seconds that one compilation may take", textValue()->default_value("600"), "N");
  options.add_options("General")
    ("strict", "Also fail where a file could not be checked")
    ("format", "text or json", textValue()->default_value("text"), "FORMAT");
  // clang-format on
  Options::addShared(options, "The tree");
  return options;
}

verify::CompilerOptions parseCompilerOptions(const Options &given) {
  constexpr unsigned longest = 86400;
  verify::CompilerOptions options{
      .arch = given.value("arch"),
      .launcher = splitWords(given.value("compiler-launcher")),
      .timeLimit = std::chrono::seconds(given.number("timeout", "--timeout", longest))};
  if (!given.values("arch").empty() && !llvm::Regex("^sm_[0-9]+[af]?$").match(options.arch))
    throw UserError("--arch takes a name such as sm_90, not " + cite(options.arch));
  if (!options.launcher.empty())
    if (const auto program = llvm::sys::findProgramByName(options.launcher.front());
        !program || !std::filesystem::exists(*program))
      throw UserError(options.launcher.front(), "the compiler launcher was not found");
  options.cuda = findCuda(given.value("cuda-path"));
  return options;
}

} // namespace

ExitStatus runVerify(const std::vector<std::string> &arguments, Console console) {
  const auto dashes = llvm::find(arguments, "--");
  cxxopts::Options described = describeVerify();
  const Options given(described, {arguments.begin(), dashes});
  if (given.printHelp(console.results, {"Compiling", "The tree", "General"},
                      {"src src_musa", "src src_musa --as mp_31 -- -DUSE_FAST_PATH"}))
    return ExitDone;
  if (given.paths().size() != 2)
    throw UserError("name the original and its port; see 'musaport verify --help'");
  const std::string format = given.value("format");
  if (format != "text" && format != "json")
    throw UserError("--format takes text or json, not " + cite(format));
  VerifyOptions options{given.paths()[0], given.paths()[1], given.values("exclude"),
                        given.portOptions(), given.unitOptions()};
  if (!given.values("as").empty())
    options.as = given.target("as");
  options.compiler = parseCompilerOptions(given);
  if (dashes != arguments.end())
    options.units.flags.insert(options.units.flags.end(), dashes + 1, arguments.end());
  RuleSet rules({}, /*hasBuiltins=*/true, options.as.value_or(defaultTarget));
  options.port.project = ProjectFile::find(rootOf({options.original}));
  if (options.port.project != nullptr) {
    addProjectRules(*options.port.project, rules);
    addProjectFlags(*options.port.project, options.port);
  }
  given.addRules(rules);

  verify::Verification result =
      verifyPort(options, rules, console.diagnostics, [&](const verify::UnitVerdict &unit) {
        if (format == "text")
          verify::printUnit(console.results, unit);
        console.results.flush();
      });
  result.isStrict = given.isSet("strict");
  (format == "text" ? verify::printEnd : verify::printJson)(console.results, result);
  return result.passed() ? ExitDone : ExitFindings;
}

} // namespace musaport
