#include "verify/verify.h"

#include "base/read_file.h"
#include "base/user_error.h"
#include "cli/cli.h"
#include "cli/report_output.h"
#include "cli/settings.h"
#include "verify/sdk_build.h"
#include "workspace/discover.h"

#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

namespace musaport {
namespace {

cxxopts::Options describeVerify() {
  cxxopts::Options options(
      "musaport verify",
      "Compiles a CUDA tree and its port with nvcc, the port through the shim, and compares the "
      "code.\nIt needs no GPU, and says nothing about a MUSA card. With --sdk, it compiles the "
      "port with mcc.\n");
  options.custom_help("ORIGINAL PORTED [OPTION...] [-- NVCC-FLAG...]").set_width(100);
  // clang-format off
  options.add_options("Compiling")
    ("arch", "The NVIDIA architecture (default: the build's, or sm_90)", textValue(), "ARCH")
    ("as", "Compile the port's branches for a MUSA card: " + listTargets(), textValue(), "ARCH")
    ("ported-build", "Compile the port with its own build's commands, given as for -p", textValue(), "DIR")
    ("compiler-launcher", "Run the compiler through this, such as ccache", textValue(), "COMMAND")
    ("no-cache", "Neither use nor keep the results of earlier compilations")
    ("timeout", "Seconds that one compilation may take", textValue()->default_value("600"), "N");
  options.add_options("General")
    ("strict", "Also fail where a file could not be checked")
    ("format", "text or json; with --sdk also sarif, html or markdown", textValue()->default_value("text"), "FORMAT");
  options.add_options("MUSA's compiler")
    ("sdk", "Compile the port with this SDK's mcc, for the card of --as, and report its errors", textValue(), "DIR");
  // clang-format on
  ReportOutput::addOptions(options, "MUSA's compiler");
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
  options.keepsResults = !given.isSet("no-cache");
  if (given.values("sdk").empty())
    options.cuda = findCuda(given.value("cuda-path"));
  return options;
}

ExitStatus buildWithSdk(const Options &given, const VerifyOptions &options, const RuleSet &rules,
                        Console console) {
  ReportOutput output(given);
  const SdkBuild build(options, given.value("sdk"));
  Assessor &assessor =
      output.start(build.original(), build.original().root(), options.port.project.get(),
                   options.as.value_or(options.port.translation.target), console);
  build.run(rules, assessor);
  output.finish(console);
  return assessor.failsAt(Severity::Error) ? ExitFindings : ExitDone;
}

} // namespace

ExitStatus runVerify(const std::vector<std::string> &arguments, Console console) {
  const auto dashes = llvm::find(arguments, "--");
  cxxopts::Options described = describeVerify();
  const Options given(described, {arguments.begin(), dashes});
  if (given.printHelp(console.results, {"Compiling", "MUSA's compiler", "The tree", "General"},
                      {"src src_musa", "src src_musa --as mp_31 -- -DUSE_FAST_PATH",
                       "src src_musa -p build --ported-build build_musa",
                       "src src_musa --sdk /usr/local/musa"}))
    return ExitDone;
  if (given.paths().size() != 2)
    throw UserError("name the original and its port; see 'musaport verify --help'");
  const std::string format = given.value("format");
  const bool hasSdk = !given.values("sdk").empty();
  if (!hasSdk && format != "text" && format != "json")
    throw UserError("--format takes text or json, not " + cite(format));
  for (const std::string option : {"output", "baseline", "all"})
    if (!hasSdk && !given.values(option).empty())
      throw UserError("--" + option + " needs --sdk");
  VerifyOptions options{given.paths()[0], given.paths()[1]};
  if (!given.values("as").empty())
    options.as = given.target("as");
  options.compiler = parseCompilerOptions(given);
  const std::filesystem::path root = rootOf({options.original});
  const std::optional<LastRun> last = readLastRun(rootOf({options.ported}), root);
  options.knowsOptions = last && !last->isMixed;
  options.portReadAllUnits = last && last->options.buildFolder.empty();
  RecordedOptions settings = last && !last->options.isBack ? last->options : RecordedOptions();
  // With --no-semantic, `translate` takes a macro's name alone, which is no flag for a compiler.
  const std::vector<std::string> keptMacros =
      settings.isSemantic ? settings.macros : std::vector<std::string>();
  addSharedOptions(given, {options.original}, settings);
  options.excludes = settings.excludes;
  options.port = makePortOptions(given, settings, root);
  if (const auto header = rootOf({options.ported}) / supportFolderName.data() / "guards.h";
      isFile(header))
    options.port.translation.keptCards = CardChoice::readFrom(readFile(header));
  options.portedBuild = given.value("ported-build");
  if (!given.values("ported-build").empty() &&
      (settings.buildFolder.empty() || options.portedBuild.empty() || hasSdk))
    throw UserError("--ported-build needs a path, and the original's commands from -p. It does not "
                    "go with --sdk");
  options.units = {.buildFolder = settings.buildFolder,
                   .keepsHostFlags = !options.portedBuild.empty()};
  for (const std::string &folder : settings.includeFolders)
    options.units.flags.insert(options.units.flags.end(), {"-I", folder});
  for (const std::string &definition : settings.macros)
    if (llvm::is_contained(keptMacros, definition) ||
        llvm::is_contained(given.values("D"), definition))
      options.units.flags.insert(options.units.flags.end(), {"-D", definition});
  if (dashes != arguments.end())
    options.units.flags.insert(options.units.flags.end(), dashes + 1, arguments.end());
  const std::unique_ptr<RuleSet> rules = readRules(
      settings, options.port.project.get(), options.as.value_or(options.port.translation.target));
  if (hasSdk)
    return buildWithSdk(given, options, *rules, console);

  verify::Verification result =
      verifyPort(options, *rules, console.diagnostics, [&](const verify::UnitVerdict &unit) {
        if (format == "text")
          verify::printUnit(console.results, unit);
        console.results.flush();
      });
  result.isStrict = given.isSet("strict");
  (format == "text" ? verify::printEnd : verify::printJson)(console.results, result);
  return result.passed() ? ExitDone : ExitFindings;
}

} // namespace musaport
