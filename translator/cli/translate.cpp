#include "base/read_file.h"
#include "base/user_error.h"
#include "cli/cli.h"
#include "cli/job.h"
#include "report/running_report.h"
#include "toolchain/git_merge.h"
#include "workspace/discover.h"
#include "workspace/safe_write.h"

namespace musaport {
namespace {

cxxopts::Options describeTranslate() {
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
    ("merge", "Merge changed ports into output files that were edited by hand")
    ("force", "Overwrite output files that musaport did not write");
  options.add_options("General")
    ("l,log-level", "DEBUG, INFO, WARNING, ERROR or CRITICAL", textValue()->default_value("INFO"), "LEVEL");
  // clang-format on
  Job::addOptions(options, "never");
  return options;
}

std::unique_ptr<Output> chooseOutput(const Options &options, const Job &job, bool isMusify) {
  const Tree &tree = job.tree();
  const auto isSet = [&](const char *option) { return options.isSet(option); };
  const auto folders = options.values("output");
  const auto modes = llvm::count_if(std::array{"inplace", "terminal", "create", "diff"}, isSet);
  if (modes + std::ssize(folders) > 1)
    throw UserError("choose only one of -o, -i, -t, -c and --diff");
  if (isSet("merge") && (modes > 0 || isSet("force") || (isMusify && folders.empty())))
    throw UserError("--merge updates an output folder, and goes with none of -i, -t, -c, --diff "
                    "and --force");
  if (isSet("inplace"))
    return makeInPlaceOutput(tree, isSet("force"));
  if (isSet("terminal"))
    return makeTerminalOutput();
  if (isSet("create") || (isMusify && modes == 0 && folders.empty()))
    return makeSuffixOutput(isSet("force"));
  if (isSet("diff"))
    return makePatchOutput(tree);
  if (!folders.empty() && folders.front().empty())
    throw UserError("-o needs a folder's name");
  CopyOptions copy = job.copyOptions();
  copy.force = isSet("force");
  copy.mergeTool = isSet("merge") ? findGitMerge() : MergeTool();
  return makeCopyOutput(
      tree, folders.empty() ? std::nullopt : std::optional<std::filesystem::path>(folders.front()),
      std::move(copy));
}

/// The folders that get a copy.
std::vector<std::filesystem::path>
outputFolders(const Options &options, const std::vector<std::string> &paths, bool isMusify) {
  if (!options.value("output").empty())
    return {options.value("output")};
  std::vector<std::filesystem::path> folders;
  if (isMusify || llvm::any_of(std::array{"inplace", "terminal", "create", "diff"},
                               [&](const char *mode) { return options.isSet(mode); }))
    return folders;
  for (const std::string &path : paths)
    if (std::error_code missing; std::filesystem::is_directory(path, missing))
      folders.push_back(defaultOutputFolder(std::filesystem::canonical(path),
                                            {options.value("direction") == "m2c"}));
  return folders;
}

/// Names each file that a merge concerns, and gives the number of those that need a look.
std::size_t printMerges(llvm::ArrayRef<MergeOutcome> merges, llvm::raw_ostream &out) {
  constexpr std::array<const char *, 4> words{
      "merged", "conflict; resolve it between the markers",
      "conflict; it still has the markers of an earlier merge, and is left as it is",
      "conflict; it was edited, and its source has gone. Move the edit, and delete the file"};
  std::size_t conflicts = 0;
  for (const MergeOutcome &merge : merges) {
    out << printable(merge.path.native()) << ": " << words.at(static_cast<std::size_t>(merge.kind));
    if (!merge.formerPath.empty())
      out << " (renamed upstream; the edit comes from " << printable(merge.formerPath.native())
          << ')';
    out << '\n';
    conflicts += merge.kind != MergeOutcome::Kind::Merged ? 1 : 0;
  }
  return conflicts;
}

LogLevel parseLogLevel(llvm::StringRef name) {
  constexpr std::array<llvm::StringLiteral, 5> names{"DEBUG", "INFO", "WARNING", "ERROR",
                                                     "CRITICAL"};
  const auto *found = llvm::find(names, name.upper());
  if (found == names.end())
    throw UserError("-l takes DEBUG, INFO, WARNING, ERROR or CRITICAL, not " + cite(name));
  return static_cast<LogLevel>(found - names.begin());
}

/// Finishes a run in place that was killed. A file that this renames is named anew in `paths`.
void resume(const std::filesystem::path &root, std::vector<std::string> &paths) {
  finishInterruptedPort(root);
  for (std::string &path : paths)
    if (std::error_code missing; !std::filesystem::exists(path, missing))
      path = withOtherExtension(path);
}

ExitStatus translate(const std::vector<std::string> &arguments, Console console, bool isMusify) {
  cxxopts::Options described = describeTranslate();
  const Options given(described, arguments);
  if (given.printHelp(console.results,
                      {"Output", "Translation", "Undoing the last run's options", "General"},
                      {"src -o src_musa", "src -o src_musa --merge", "-i src --exclude third_party",
                       "src_musa -d m2c -o src"}))
    return ExitDone;
  std::vector<std::string> paths = given.paths();
  // Scripts call musify-text with whatever `find` gives, be it nothing.
  if (paths.empty() && isMusify)
    return ExitDone;
  if (paths.empty())
    throw UserError("name a file or folder to translate; see 'musaport translate --help'");
  RunningReport report(console.diagnostics, parseLogLevel(given.value("log-level")));
  std::optional<FolderLock> lock;
  if (given.isSet("inplace")) {
    const std::filesystem::path root = rootOf(paths);
    lock.emplace(root);
    resume(root, paths);
  }
  const bool isForSources = isMusify || given.isSet("create") || given.isSet("terminal");
  // FILE.mt leaves every file its name, so includes must keep theirs.
  Job job(given, paths,
          {{.keepExtensions = isMusify || given.isSet("create"),
            .portsBuildFiles = !isForSources || llvm::all_of(paths, isFile),
            .inlinesSupport = isMusify},
           outputFolders(given, paths, isMusify)});
  const std::unique_ptr<Output> output = chooseOutput(given, job, isMusify);
  job.run(*output, console.results, report);
  console.results.flush();
  report.printSummary();
  if (parseLogLevel(given.value("log-level")) <= LogLevel::Info)
    job.printKeptOptions(console.diagnostics);
  const std::size_t conflicts = printMerges(output->merges(), console.diagnostics);
  return std::max(job.statusFor(report), conflicts > 0 ? ExitFindings : ExitDone);
}

} // namespace

ExitStatus runTranslate(const std::vector<std::string> &arguments, Console console) {
  return translate(arguments, console, /*isMusify=*/false);
}

ExitStatus runMusifyText(const std::vector<std::string> &arguments, Console console) {
  return translate(arguments, console, /*isMusify=*/true);
}

} // namespace musaport
