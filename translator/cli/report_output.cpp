#include "cli/report_output.h"

#include "base/read_file.h"
#include "base/user_error.h"
#include "cli/report_path.h"
#include "report/formats.h"
#include "workspace/safe_write.h"

namespace musaport {
namespace {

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

void ReportOutput::addOptions(cxxopts::Options &described, const std::string &group) {
  // clang-format off
  described.add_options(group)
    ("o,output", "Write the report to FILE", textValue(), "FILE")
    ("baseline", "An earlier JSON report; only findings that it lacks can fail", textValue(), "FILE")
    ("all", "In text: fold no repeats, and cut no list short");
  // clang-format on
}

ReportOutput::ReportOutput(const Options &given) : given_(given), print_(choosePrinter(given)) {
  if (!given.values("baseline").empty())
    baseline_.emplace(readTextFile(given.value("baseline")), given.value("baseline"));
}

Assessor &ReportOutput::start(const Tree &tree, const std::filesystem::path &namedRoot,
                              const ProjectFile *project, Target target, Console console) {
  if (!given_.values("output").empty())
    file_ = reportPath(given_.value("output"), tree, print_ == printJson);
  const std::filesystem::path root = project != nullptr ? project->folder : namedRoot;
  return assessor_.emplace(console.diagnostics, tree,
                           AssessorOptions{.root = root,
                                           .repository = findRepository(root),
                                           .target = target,
                                           .keepsDiffs = print_ == printHtml});
}

void ReportOutput::finish(Console console) {
  if (!assessor_)
    return;
  const Assessment &assessment = assessor_->finish(baseline_ ? &*baseline_ : nullptr);
  if (file_.empty()) {
    print_(console.results, assessment);
    return;
  }
  std::string text;
  llvm::raw_string_ostream out(text);
  print_(out, assessment);
  writeFile(file_, text, ordinaryFilePermissions);
}

} // namespace musaport
