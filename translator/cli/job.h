#pragma once

#include "cli/cli.h"
#include "cli/options.h"

namespace musaport {

/// What the commands that analyse a tree share: its inputs, rules and settings. They come from the
/// project file, with the command line laid over it. Everything throws UserError.
class Job {
public:
  /// Adds the groups "Translation" and "General".
  static void addOptions(cxxopts::Options &described, const std::string &failLevel);

  /// `forced` holds what the command needs whatever was given.
  Job(const Options &given, const std::vector<std::string> &paths,
      const TranslationOptions &forced);

  [[nodiscard]] const Tree &tree() const { return *tree_; }
  [[nodiscard]] const RuleSet &rules() const { return *rules_; }
  [[nodiscard]] const PortOptions &options() const { return options_; }

  void run(Output &output, llvm::raw_ostream &results, Report &report) {
    port(*tree_, *rules_, options_, output, results, report);
  }
  [[nodiscard]] ExitStatus statusFor(const Report &report) const;

private:
  std::optional<Severity> failLevel_;
  PortOptions options_;
  std::unique_ptr<RuleSet> rules_;
  std::unique_ptr<Tree> tree_;
};

void addProjectRules(const ProjectFile &project, RuleSet &rules);
void addProjectFlags(const ProjectFile &project, PortOptions &options);

} // namespace musaport
