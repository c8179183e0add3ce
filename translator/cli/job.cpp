#include "cli/job.h"

#include "base/parallel.h"
#include "base/read_file.h"
#include "base/user_error.h"
#include "pipeline/cutlass_choice.h"
#include "pipeline/program_files.h"
#include "report/plain_text.h"
#include "toolchain/git_ignore.h"
#include "workspace/discover.h"

#include "llvm/ADT/StringExtras.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

std::optional<Severity> parseFailLevel(const std::string &level) {
  const auto severity = parseSeverity(level);
  if (!severity && level != "never")
    throw UserError("--fail-on takes note, warning, error or never, not " + cite(level));
  return severity;
}

Direction parseDirection(const std::string &name) {
  if (name != "c2m" && name != "m2c")
    throw UserError("-d takes c2m or m2c, not " + cite(name));
  return {name == "m2c"};
}

/// Lays the command line over `options`.
RecordedOptions chooseSettings(const Options &given, const std::vector<std::string> &paths,
                               const TranslationOptions &forced, RecordedOptions options) {
  const auto choose = [&](bool &setting, const std::string &name) {
    setting = given.choice(name, "no-" + name).value_or(setting);
  };
  if (!given.values("target").empty()) {
    options.target = given.target("target");
    options.isTargetGiven = true;
  }
  if (const std::string like = given.value("like"); !given.values("like").empty())
    options.like = like == "auto" ? std::nullopt : std::optional(parseCard(like, "--like"));
  if (!given.values("direction").empty())
    options.isBack = parseDirection(given.value("direction")).isBack;
  addSharedOptions(given, paths, options);
  options.clearsMapping |= given.isSet("clear-mapping");
  choose(options.keepExtensions, "keep-extensions");
  choose(options.lowersPtx, "lower-ptx");
  choose(options.trapsUnported, "trap-unported");
  if (!given.values("cutlass").empty())
    options.cutlassFolder = given.value("cutlass");
  options.portsCutlass = false;
  choose(options.portsBuildFiles, "build-files");
  const std::optional<bool> wantsPolyfills = given.choice("polyfill", "no-polyfill");
  options.refusesPolyfills = !wantsPolyfills.value_or(!options.refusesPolyfills);
  options.polyfills = wantsPolyfills.value_or(!options.refusesPolyfills && !options.isBack &&
                                              !options.clearsMapping && !forced.aliases);
  std::optional<bool> wantsClang = given.choice("semantic", "no-semantic");
  if (!wantsClang && !given.values("p").empty())
    wantsClang = true;
  options.refusesSemantic = !wantsClang.value_or(!options.refusesSemantic);
  // Without the built-in rules, the port is no MUSA that Clang could read.
  options.isSemantic =
      wantsClang.value_or(!options.refusesSemantic && !options.isBack && !options.clearsMapping);
  if (!options.isSemantic)
    options.buildFolder.clear();
  options.keepExtensions |= forced.keepExtensions;
  options.lowersPtx &= forced.lowersPtx;
  options.portsBuildFiles &= forced.portsBuildFiles;
  if (options.isBack && (options.isSemantic || options.polyfills))
    throw UserError("-d m2c serves neither --semantic nor --polyfill");
  return options;
}

/// One run has one set of options, so the folders must agree on those that it does not give.
LastRun findLastRun(const Options &given, const std::vector<std::string> &paths,
                    const JobRequest &request) {
  const auto settingsAfter = [&](const LastRun &run) {
    return chooseSettings(given, paths, request.forced, run.options);
  };
  std::optional<LastRun> found;
  for (const fs::path &folder : request.folders) {
    std::optional<LastRun> run = readLastRun(folder, rootOf(paths));
    if (!run)
      continue;
    if (given.isSet("reset-options"))
      run->options = {};
    if (found && settingsAfter(*found).words() != settingsAfter(*run).words())
      throw UserError(folder, "was made with other options than this run's other output folders; "
                              "translate it by itself, or use --reset-options");
    for (const std::string &file :
         llvm::concat<const std::string>(run->options.ruleFiles, run->options.mappingFiles))
      if (std::error_code missing; !fs::exists(file, missing))
        throw UserError(file, "the last run into " + cite(folder.native()) +
                                  " used this file, and it has gone; put it back, or use "
                                  "--reset-options");
    found = std::move(run);
  }
  return found.value_or(LastRun());
}

/// A port in place, or beside its sources, has no manifest. Its guards.h keeps the cards then. One
/// of an earlier release has none, and its port counts on the default ones.
std::optional<CardChoice> readCardsBeside(const fs::path &root) {
  const fs::path header = root / supportFolderName.data() / "guards.h";
  if (!isFile(header))
    return std::nullopt;
  return CardChoice::readFrom(readFile(header)).value_or(CardChoice());
}

fs::path sourceOf(const fs::path &path) {
  return fs::is_directory(path) ? fs::canonical(path)
                                : fs::canonical(fs::absolute(path).parent_path()) / path.filename();
}

/// How a file ports depends on the files around it. So a part of the inputs of an earlier run is
/// read with them all, and these are given. Empty where the paths are no such part.
std::vector<std::string> findWholeInputs(const std::vector<std::string> &paths, const LastRun &last,
                                         const JobRequest &request) {
  std::vector<std::string> inputs;
  for (const std::string &input : last.inputs)
    if (std::error_code missing; fs::exists(input, missing))
      inputs.push_back(fs::proximate(input));
  const auto holdAll = [](const std::vector<std::string> &outer,
                          const std::vector<std::string> &inner) {
    return llvm::all_of(inner, [&](const std::string &part) {
      return llvm::any_of(outer, [&](const std::string &whole) {
        return isWithin(sourceOf(part), sourceOf(whole));
      });
    });
  };
  const bool isPart = request.folders.size() == 1 && holdAll(inputs, paths) &&
                      !holdAll(paths, inputs) && rootOf(inputs) == last.root &&
                      (request.joinsEarlierPort || rootOf(paths) == last.root);
  return isPart ? inputs : std::vector<std::string>();
}

} // namespace

void Job::addOptions(cxxopts::Options &described, const std::string &failLevel) {
  // clang-format off
  described.add_options("Translation")
    ("target", "The card that findings are for: " + listTargets(), textValue()->default_value(defaultTarget.name.str()), "ARCH")
    ("like", "The NVIDIA card that the port behaves as: sm_60 to sm_120, or auto to choose anew", textValue(), "CARD")
    ("no-polyfill", "Leave the math that MUSA's reference does not list")
    ("no-lower-ptx", "Report inline PTX, and leave it as it is")
    ("trap-unported", "Turn PTX that has no lowering into a trap, so that the rest of its file builds")
    ("cutlass", "A copy of CUTLASS to port and carry, if MUTLASS lacks what the tree uses", textValue(), "DIR")
    ("keep-extensions", "Keep .cu and .cuh")
    ("no-build-files", "Copy CMake files, makefiles and scripts as they are")
    ("d,direction", "c2m, or m2c for MUSA back to CUDA", textValue()->default_value("c2m"), "WAY")
    ("m,mapping", "Add musify-text's JSON tables", textValue(), "FILE...")
    ("clear-mapping", "Start from no built-in rules")
    ("no-semantic", "Read tokens alone, without Clang: faster, and mends and finds less");
  described.add_options("Undoing the last run's options")
    ("polyfill", "Supply the math that MUSA's reference does not list, as is the default")
    ("semantic", "Have Clang parse the code, as it does by default; -p implies it")
    ("lower-ptx", "Rewrite inline PTX in C++")
    ("no-trap-unported", "Leave PTX that has no lowering as it is")
    ("no-keep-extensions", "Rename .cu and .cuh")
    ("build-files", "Port CMake files, makefiles and scripts")
    ("reset-options", "Keep none of the options that the output folder was made with");
  described.add_options("General")
    ("fail-on", "Exit 1 on a finding of this level or above: note, warning, error, never",
     textValue()->default_value(failLevel), "LEVEL");
  // clang-format on
  Options::addShared(described, "Translation");
}

Job::Job(const Options &given, const std::vector<std::string> &paths, const JobRequest &request)
    : failLevel_(parseFailLevel(given.value("fail-on"))), namedRoot_(rootOf(paths)) {
  const LastRun last = findLastRun(given, paths, request);
  const std::vector<std::string> whole = findWholeInputs(paths, last, request);
  settings_ = chooseSettings(given, paths, request.forced, last.options);
  const std::vector<std::string> typed = chooseSettings(given, paths, request.forced, {}).words();
  llvm::copy_if(settings_.words(), std::back_inserter(keptWords_),
                [&](const std::string &word) { return !llvm::is_contained(typed, word); });
  options_ = makePortOptions(given, settings_, whole.empty() ? namedRoot_ : rootOf(whole));
  if (given.value("like") == "auto")
    options_.translation.like.reset();
  options_.translation.keptCards =
      given.value("like") == "auto" || given.isSet("reset-options") ? std::nullopt
      : last.cards                                                  ? last.cards
                   : readCardsBeside(whole.empty() ? namedRoot_ : rootOf(whole));
  options_.translation.inlinesSupport = request.forced.inlinesSupport;
  options_.translation.aliases = request.forced.aliases;
  options_.translation.mendsCalls = !request.forced.aliases;
  options_.translation.assesses = request.forced.assesses;
  runBoth(
      options_.jobs,
      [&] { rules_ = readRules(settings_, options_.project.get(), options_.translation.target); },
      [&] { findInputs(paths, whole, request); });
  if (!settings_.isBack && !settings_.clearsMapping && !request.forced.aliases &&
      !request.forced.inlinesSupport)
    chooseCutlass(paths, whole, request);
}

void Job::chooseCutlass(const std::vector<std::string> &paths,
                        const std::vector<std::string> &whole, const JobRequest &request) {
  if (!settings_.cutlassFolder.empty())
    findCutlassHeaders(settings_.cutlassFolder);
  else if (!hasCopyOfCutlass(*tree_))
    return;
  lackedByMutlass_ = findLackedByMutlass(std::move(*tree_), *rules_, options_);
  if (!lackedByMutlass_.empty()) {
    settings_.portsCutlass = options_.translation.portsCutlass = true;
    rules_ = readRules(settings_, options_.project.get(), options_.translation.target);
  }
  findInputs(paths, whole, request);
}

void Job::run(Output &output, llvm::raw_ostream &results, Report &report) {
  if (settings_.portsCutlass)
    report.setPortedCutlass(lackedByMutlass_);
  port(*tree_, *rules_, options_, output, results, report);
}

void Job::findInputs(const std::vector<std::string> &paths, const std::vector<std::string> &whole,
                     const JobRequest &request) {
  DiscoverOptions sought{settings_.excludes,        settings_.keepExtensions,
                         options_.project.get(),    {settings_.isBack},
                         settings_.portsBuildFiles, request.forced.inlinesSupport};
  sought.cutlass = options_.cutlass();
  tree_ = std::make_unique<Tree>(discover(whole.empty() ? paths : whole, sought));
  if (request.readsOutsideHeaders)
    sought.headers = findOutsideHeaders(*tree_, options_.flags.includeFolders, options_.jobs);
  if (!sought.headers.empty())
    *tree_ = discover(paths, sought);
  std::vector<fs::path> named;
  llvm::transform(paths, std::back_inserter(named), sourceOf);
  for (Entry &entry : tree_->entries().take_front(whole.empty() ? 0 : SIZE_MAX))
    entry.isContext =
        llvm::none_of(named, [&](const fs::path &path) { return isWithin(entry.source(), path); });
  // Only reports and output folders could hold a private file's text.
  if (request.forced.assesses || !request.folders.empty())
    markPrivateEntries(*tree_, findIgnoredByGit);
}

CopyOptions Job::copyOptions() const {
  return {.recorded = settings_, .findIgnored = findIgnoredByGit};
}

void Job::printKeptOptions(llvm::raw_ostream &out) const {
  if (!keptWords_.empty())
    out << "Kept:     " << printable(llvm::join(keptWords_, " "))
        << " (from the last run; --reset-options forgets them)\n";
}

ExitStatus Job::statusFor(const Report &report) const {
  if (report.hasFailures())
    return ExitRefused;
  return failLevel_ && report.failsAt(*failLevel_) ? ExitFindings : ExitDone;
}

} // namespace musaport
