#include "base/read_file.h"
#include "base/user_error.h"
#include "cli/job.h"
#include "pipeline/alias_header.h"
#include "report/running_report.h"
#include "workspace/safe_write.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

class AliasReport : public RunningReport {
public:
  using RunningReport::RunningReport;

  void add(const Entry &entry, const FilePlan &plan) override {
    RunningReport::add(entry, plan);
    used.names.insert(plan.aliases.names.begin(), plan.aliases.names.end());
    used.headers.insert(plan.aliases.headers.begin(), plan.aliases.headers.end());
  }

  Aliases used;
};

void writeHeaders(const fs::path &folder, const std::map<fs::path, std::string> &files,
                  bool force) {
  for (const auto &[name, text] : files)
    if (const fs::path path = folder / name;
        !force && fs::exists(fs::symlink_status(path)) && !isAliasHeader(path))
      throw UserError(
          path,
          "exists, and musaport did not write it; choose another folder (--force overwrites it)");
  for (const auto &[name, text] : files) {
    std::error_code saidBelow;
    fs::create_directories((folder / name).parent_path(), saidBelow);
    addFile(folder / name, text, /*force=*/true);
  }
}

} // namespace

ExitStatus runHeader(const std::vector<std::string> &arguments, Console console) {
  cxxopts::Options described("musaport header",
                             "Writes the alias header that lets unchanged CUDA source compile with "
                             "mcc, and beside it\nheaders that forward the CUDA includes.\n");
  described.custom_help("PATH... -o FILE [OPTION...]").set_width(100);
  // clang-format off
  described.add_options("Output")
    ("o,output", "The alias header", textValue(), "FILE")
    ("force", "Overwrite files that musaport did not write");
  // clang-format on
  Job::addOptions(described, "never");
  const Options given(described, arguments);
  if (given.printHelp(console.results, {"Output", "Translation", "General"},
                      {"src -o compat/musa_aliases.h"}))
    return ExitDone;
  const fs::path file = given.value("output");
  if (given.paths().empty() || !file.has_filename())
    throw UserError("name the sources, and the header with -o FILE; see 'musaport header --help'");
  if (given.isSet("polyfill") || given.value("direction") != "c2m")
    throw UserError("an alias header serves neither --polyfill nor -d m2c");
  Job job(
      given, given.paths(),
      {{.keepExtensions = true, .lowersPtx = false, .portsBuildFiles = false, .aliases = true}});
  AliasReport report(console.diagnostics);
  job.run(*makeNullOutput(), console.results, report);
  writeHeaders(fs::weakly_canonical(fs::absolute(file).parent_path()),
               makeAliasHeaders(file.filename(), report.used, job.rules(),
                                report.totals().portedAs.value_or(PortedAs()).choice),
               given.isSet("force"));
  console.diagnostics << "Aliases:  " << counted(report.used.names.size(), "name") << ", "
                      << counted(report.used.headers.size(), "header")
                      << "\nFindings: " << describe(report.totals().findings) << '\n';
  report.printCard();
  return job.statusFor(report);
}

} // namespace musaport
