#include "cli/settings.h"

#include "base/read_file.h"
#include "base/user_error.h"
#include "rules/mapping_file.h"
#include "workspace/discover.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

fs::path realPathOf(const fs::path &path) {
  std::error_code unreadable;
  const fs::path real = fs::weakly_canonical(fs::absolute(path), unreadable);
  return real.has_filename() ? real : real.parent_path();
}

/// A repeated value moves to the end, where it counts most.
void addValue(std::vector<std::string> &values, const std::string &value) {
  std::erase(values, value);
  values.push_back(value);
}

/// A glob that starts as an input was typed must also hold from another folder, and for a later
/// release under another name. So it is spelt from the root as well.
void addExclusion(const std::string &glob, const std::vector<std::string> &paths,
                  RecordedOptions &options) {
  const fs::path root = rootOf(paths);
  bool isFromInput = false;
  for (const std::string &path : paths) {
    const fs::path typed = (fs::path(path) / "").lexically_normal();
    const std::string normal = fs::path(glob).lexically_normal();
    if (llvm::StringRef rest = normal; rest.consume_front(typed.native()) && !rest.empty()) {
      const fs::path input = fs::canonical(path).lexically_relative(root);
      addValue(options.excludes, "./" + (input / rest.str()).lexically_normal().native());
      isFromInput = true;
    }
  }
  if (!isFromInput || !fs::path(glob).is_absolute())
    addValue(options.excludes, glob);
}

} // namespace

std::optional<LastRun> readLastRun(const fs::path &folder, const fs::path &root) {
  std::optional<LastRun> run = Manifest::load(folder).lastRun();
  if (!run)
    return run;
  const fs::path start = realPathOf(folder);
  run->root = realPathOf(start / run->root);
  for (std::string &input : run->inputs)
    input = realPathOf(start / input);
  run->options.changePaths([&](const fs::path &stored) {
    const fs::path path = realPathOf(start / stored);
    const fs::path moved = root / path.lexically_relative(run->root);
    std::error_code missing;
    return fs::proximate(isWithin(path, run->root) && fs::exists(moved, missing) ? moved : path);
  });
  return run;
}

void addSharedOptions(const Options &given, const std::vector<std::string> &paths,
                      RecordedOptions &options) {
  for (const std::string &glob : given.values("exclude"))
    addExclusion(glob, paths, options);
  for (const std::string &definition : given.values("D")) {
    const auto nameOf = [](llvm::StringRef text) { return text.split('=').first; };
    std::erase_if(options.macros,
                  [&](const std::string &kept) { return nameOf(kept) == nameOf(definition); });
    options.macros.push_back(definition);
  }
  const auto without = [](std::vector<std::string> kept, const std::vector<std::string> &files) {
    std::erase_if(kept, [&](const std::string &one) {
      return llvm::any_of(
          files, [&](const std::string &other) { return realPathOf(one) == realPathOf(other); });
    });
    return kept;
  };
  // The last rule file counts most, and the first include folder.
  options.ruleFiles = without(options.ruleFiles, given.values("rules"));
  llvm::append_range(options.ruleFiles, given.values("rules"));
  options.mappingFiles = without(options.mappingFiles, given.values("mapping"));
  llvm::append_range(options.mappingFiles, given.values("mapping"));
  const std::vector<std::string> keptFolders = without(options.includeFolders, given.values("I"));
  options.includeFolders = given.values("I");
  llvm::append_range(options.includeFolders, keptFolders);
  if (!given.values("p").empty())
    options.buildFolder = given.value("p");
}

PortOptions makePortOptions(const Options &given, RecordedOptions &options, const fs::path &root) {
  constexpr unsigned mostJobs = 1024;
  PortOptions port{.jobs = given.number("jobs", "-j", mostJobs),
                   .project = ProjectFile::find(root),
                   .cutlassFolder = options.cutlassFolder};
  if (!options.isTargetGiven && port.project != nullptr && port.project->target)
    options.target = port.project->target;
  options.target = options.target.value_or(defaultTarget);
  port.translation = {.target = options.target.value_or(defaultTarget),
                      .like = options.like || port.project == nullptr ? options.like
                                                                      : port.project->like,
                      .keepExtensions = options.keepExtensions,
                      .lowersPtx = options.lowersPtx && !options.clearsMapping,
                      .trapsUnported = options.trapsUnported,
                      .portsCutlass = options.portsCutlass,
                      .portsBuildFiles = options.portsBuildFiles,
                      .polyfills = options.polyfills,
                      .isSemantic = options.isSemantic};
  std::vector<std::string> folders = options.includeFolders;
  std::vector<std::string> macros = options.macros;
  if (port.project != nullptr) {
    llvm::append_range(folders, port.project->includeFolders);
    llvm::append_range(macros, port.project->macros);
  }
  UnitOptions units{options.buildFolder};
  for (const std::string &folder : folders) {
    port.flags.addIncludeFolder(folder);
    units.flags.insert(units.flags.end(), {"-I", folder});
  }
  for (const std::string &definition : macros) {
    port.flags.addMacro(definition);
    units.flags.insert(units.flags.end(), {"-D", definition});
  }
  port.flags.addFlagsFile(root);
  if (options.isSemantic)
    port.semantic = units;
  return port;
}

std::unique_ptr<RuleSet> readRules(const RecordedOptions &options, const ProjectFile *project,
                                   Target target) {
  auto rules = std::make_unique<RuleSet>(Direction{options.isBack}, !options.clearsMapping, target,
                                         /*renamesCutlass=*/!options.portsCutlass);
  if (project != nullptr) {
    for (const fs::path &file : project->ruleFiles)
      rules->overlay(readTextFile(file), file.native());
    if (!project->torchMusa.empty())
      rules->overlay("format 2\ntorch-musa " + project->torchMusa, "musaport.json");
  }
  for (const std::string &file : options.mappingFiles)
    rules->addMapping(parseMapping(readTextFile(file), file));
  for (const std::string &file : options.ruleFiles)
    rules->overlay(readTextFile(file), file);
  return rules;
}

} // namespace musaport
