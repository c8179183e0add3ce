#include "cli/job.h"

#include "base/parallel.h"
#include "base/read_file.h"
#include "base/user_error.h"
#include "workspace/discover.h"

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

PortOptions readSettings(const Options &given, const std::vector<std::string> &paths,
                         const TranslationOptions &forced, Direction direction) {
  PortOptions options = given.portOptions();
  TranslationOptions &translation = options.translation = forced;
  translation.target = given.target("target");
  translation.keepExtensions |= given.isSet("keep-extensions");
  translation.lowersPtx &= !given.isSet("no-lower-ptx") && !given.isSet("clear-mapping");
  translation.portsBuildFiles &= !given.isSet("no-build-files");
  translation.polyfills = given.isSet("polyfill");
  const bool isSemantic = given.isSet("semantic") || !given.values("p").empty();
  if (direction.isBack && (isSemantic || translation.polyfills))
    throw UserError("-d m2c serves neither --semantic nor --polyfill");
  translation.isSemantic = isSemantic;
  if (isSemantic)
    options.semantic = {findCudaIfAny(given.value("cuda-path")), given.unitOptions()};
  const std::filesystem::path root = rootOf(paths);
  options.project = ProjectFile::find(root);
  if (options.project != nullptr) {
    addProjectFlags(*options.project, options);
    if (given.values("target").empty())
      translation.target = options.project->target.value_or(defaultTarget);
  }
  options.flags.addFlagsFile(root);
  return options;
}

std::unique_ptr<RuleSet> readRules(const Options &given, const ProjectFile *project,
                                   Direction direction, Target target) {
  auto rules = std::make_unique<RuleSet>(direction, !given.isSet("clear-mapping"), target);
  if (project != nullptr)
    addProjectRules(*project, *rules);
  for (const std::string &file : given.values("mapping"))
    rules->addMapping(parseMapping(readTextFile(file), file));
  given.addRules(*rules);
  return rules;
}

} // namespace

void addProjectRules(const ProjectFile &project, RuleSet &rules) {
  for (const std::filesystem::path &file : project.ruleFiles)
    rules.overlay(readTextFile(file), file.native());
}

void addProjectFlags(const ProjectFile &project, PortOptions &options) {
  for (const std::filesystem::path &folder : project.includeFolders) {
    options.flags.addIncludeFolder(folder);
    if (options.semantic)
      options.semantic->units.flags.push_back("-I" + folder.native());
  }
  for (const std::string &definition : project.macros) {
    options.flags.addMacro(definition);
    if (options.semantic)
      options.semantic->units.flags.push_back("-D" + definition);
  }
}

void Job::addOptions(cxxopts::Options &described, const std::string &failLevel) {
  // clang-format off
  described.add_options("Translation")
    ("target", "The card that findings are for: mp_21, mp_22, mp_31, mp_32", textValue()->default_value("mp_31"), "ARCH")
    ("polyfill", "Replace math functions that MUSA's reference does not list")
    ("no-lower-ptx", "Report inline PTX, and leave it as it is")
    ("keep-extensions", "Keep .cu and .cuh")
    ("no-build-files", "Copy CMake files, makefiles and scripts as they are")
    ("d,direction", "c2m, or m2c for MUSA back to CUDA", textValue()->default_value("c2m"), "WAY")
    ("m,mapping", "Add musify-text's JSON tables", textValue(), "FILE...")
    ("clear-mapping", "Start from no built-in rules")
    ("semantic", "Have Clang parse the code, and mend it for mcc; -p implies it");
  described.add_options("General")
    ("fail-on", "Exit 1 on a finding of this level or above: note, warning, error, never",
     textValue()->default_value(failLevel), "LEVEL");
  // clang-format on
  Options::addShared(described, "Translation");
}

Job::Job(const Options &given, const std::vector<std::string> &paths,
         const TranslationOptions &forced)
    : failLevel_(parseFailLevel(given.value("fail-on"))) {
  const Direction direction = parseDirection(given.value("direction"));
  options_ = readSettings(given, paths, forced, direction);
  const DiscoverOptions sought{given.values("exclude"),
                               options_.translation.keepExtensions,
                               options_.project.get(),
                               direction,
                               options_.translation.portsBuildFiles,
                               forced.inlinesSupport};
  runBoth(
      options_.jobs,
      [&] {
        rules_ = readRules(given, options_.project.get(), direction, options_.translation.target);
      },
      [&] { tree_ = std::make_unique<Tree>(discover(paths, sought)); });
}

ExitStatus Job::statusFor(const Report &report) const {
  if (report.hasFailures())
    return ExitRefused;
  return failLevel_ && report.failsAt(*failLevel_) ? ExitFindings : ExitDone;
}

} // namespace musaport
