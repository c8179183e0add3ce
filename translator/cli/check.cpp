#include "base/user_error.h"
#include "cli/job.h"
#include "cli/report_output.h"

namespace musaport {
namespace {

cxxopts::Options describeCheck() {
  cxxopts::Options options("musaport check", "Reports what will not port, and changes nothing.\n");
  options.custom_help("PATH... [OPTION...]").set_width(100);
  options.add_options("Report")("format", "text, json, sarif, html or markdown",
                                textValue()->default_value("text"), "FORMAT");
  ReportOutput::addOptions(options, "Report");
  Job::addOptions(options, "error");
  return options;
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
  ReportOutput output(given);
  Job job(given, given.paths(), {.forced = {.assesses = true}, .readsOutsideHeaders = true});
  Assessor &assessor = output.start(job.tree(), job.namedRoot(), job.options().project.get(),
                                    job.options().translation.target, console);
  job.run(*makeNullOutput(), console.results, assessor);
  output.finish(console);
  return job.statusFor(assessor);
}

} // namespace musaport
