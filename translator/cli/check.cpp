#include "base/read_file.h"
#include "base/user_error.h"
#include "cli/job.h"
#include "cli/report_path.h"
#include "report/assessor.h"
#include "report/baseline.h"
#include "report/formats.h"
#include "workspace/safe_write.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

cxxopts::Options describeCheck() {
  cxxopts::Options options("musaport check", "Reports what will not port, and changes nothing.\n");
  options.custom_help("PATH... [OPTION...]").set_width(100);
  // clang-format off
  options.add_options("Report")
    ("format", "text, json, sarif, html or markdown", textValue()->default_value("text"), "FORMAT")
    ("o,output", "Write the report to FILE", textValue(), "FILE")
    ("baseline", "An earlier JSON report; only findings that it lacks can fail", textValue(), "FILE")
    ("all", "In text: fold no repeats, and cut no list short");
  // clang-format on
  Job::addOptions(options, "error");
  return options;
}

using Printer = void (*)(llvm::raw_ostream &, const Assessment &);

Printer choosePrinter(const Options &given) {
  const std::map<std::string, Printer> printers{
      {"text", given.isSet("all") ? printFullText : printText},
      {"json", printJson},
      {"sarif", printSarif},
      {"html", printHtml},
      {"markdown", printMarkdown}};
  const auto found = printers.find(given.value("format"));
  if (found == printers.end())
    throw UserError("--format takes text, json, sarif, html or markdown, not " +
                    cite(given.value("format")));
  return found->second;
}

} // namespace

ExitStatus runCheck(const std::vector<std::string> &arguments, Console console) {
  cxxopts::Options described = describeCheck();
  const Options given(described, arguments);
  if (given.printHelp(console.results, {"Report", "Translation", "General"},
                      {"src --target mp_22", "src --format json --fail-on never -o baseline.json",
                       "src --baseline baseline.json"}))
    return ExitDone;
  if (given.paths().empty())
    throw UserError("name a file or folder to check; see 'musaport check --help'");
  const Printer print = choosePrinter(given);
  std::optional<Baseline> baseline;
  if (!given.values("baseline").empty())
    baseline.emplace(readTextFile(given.value("baseline")), given.value("baseline"));
  Job job(given, given.paths(), {.assesses = true});
  const bool hasFile = !given.values("output").empty();
  const fs::path file =
      hasFile ? reportPath(given.value("output"), job.tree(), print == printJson) : fs::path();

  const auto &project = job.options().project;
  const fs::path root = project != nullptr ? project->folder : job.tree().root();
  Assessor assessor(console.diagnostics, job.tree(),
                    {.root = root,
                     .repository = findRepository(root),
                     .target = job.options().translation.target,
                     .keepsDiffs = print == printHtml});
  job.run(*makeNullOutput(), console.results, assessor);
  const Assessment &assessment = assessor.finish(baseline ? &*baseline : nullptr);
  if (hasFile) {
    std::string text;
    llvm::raw_string_ostream out(text);
    print(out, assessment);
    writeFile(file, text, ordinaryFilePermissions);
  } else {
    print(console.results, assessment);
  }
  return job.statusFor(assessor);
}

} // namespace musaport
