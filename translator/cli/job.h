#pragma once

#include "cli/cli.h"
#include "cli/settings.h"

namespace musaport {

/// What a command asks of a Job, beside the user's options.
struct JobRequest {
  /// What the command needs whatever was given.
  TranslationOptions forced;
  /// The output folders, whose last runs' options are kept.
  std::vector<std::filesystem::path> folders;
  /// Whether files from deeper in the tree that an output folder mirrors go to their places in it.
  /// Otherwise that holds only where the root is the same.
  bool joinsEarlierPort = false;
  /// Whether the headers that the inputs include from outside become inputs.
  bool readsOutsideHeaders = false;
};

/// What the commands that analyse a tree share: its inputs, rules and settings (settings.h).
/// Everything throws UserError.
class Job {
public:
  /// Adds the groups "Translation" and "General".
  static void addOptions(cxxopts::Options &described, const std::string &failLevel);

  Job(const Options &given, const std::vector<std::string> &paths, const JobRequest &request);

  [[nodiscard]] const Tree &tree() const { return *tree_; }
  [[nodiscard]] const RuleSet &rules() const { return *rules_; }
  [[nodiscard]] const PortOptions &options() const { return options_; }
  /// The root of the inputs that the user named.
  [[nodiscard]] const std::filesystem::path &namedRoot() const { return namedRoot_; }
  /// The options of a copy that later runs bring up to date.
  [[nodiscard]] CopyOptions copyOptions() const;
  /// Names the options that were kept from the last run and not given, if any.
  void printKeptOptions(llvm::raw_ostream &out) const;

  void run(Output &output, llvm::raw_ostream &results, Report &report);
  [[nodiscard]] ExitStatus statusFor(const Report &report) const;

private:
  void findInputs(const std::vector<std::string> &paths, const std::vector<std::string> &whole,
                  const JobRequest &request);
  /// Turns to porting CUTLASS itself, if a copy is at hand and MUTLASS will not do.
  void chooseCutlass(const std::vector<std::string> &paths, const std::vector<std::string> &whole,
                     const JobRequest &request);

  std::optional<Severity> failLevel_;
  std::filesystem::path namedRoot_;
  RecordedOptions settings_;
  std::vector<std::string> keptWords_;
  std::string lackedByMutlass_;
  PortOptions options_;
  std::unique_ptr<RuleSet> rules_;
  std::unique_ptr<Tree> tree_;
};

} // namespace musaport
