#pragma once

#include "cli/cli.h"
#include "cli/options.h"
#include "report/assessor.h"
#include "report/baseline.h"

namespace musaport {

/// The report of `check` or `verify --sdk`, in the form and place that the options ask for.
/// Everything throws UserError.
class ReportOutput {
public:
  /// All but --format, which the commands describe in their own words.
  static void addOptions(cxxopts::Options &described, const std::string &group);

  explicit ReportOutput(const Options &given);

  /// The report that is to take the tree's findings.
  Assessor &start(const Tree &tree, const std::filesystem::path &namedRoot,
                  const ProjectFile *project, Target target, Console console);
  void finish(Console console);

private:
  const Options &given_;
  void (*print_)(llvm::raw_ostream &, const Assessment &);
  std::optional<Baseline> baseline_;
  std::filesystem::path file_;
  std::optional<Assessor> assessor_;
};

} // namespace musaport
