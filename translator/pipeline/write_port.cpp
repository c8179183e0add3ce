#include "pipeline/write_port.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "kernels/kernels.h"
#include "pipeline/plan_file.h"
#include "pipeline/support_folder.h"
#include "report/plain_text.h"
#include "support_headers/support_headers.h"

namespace fs = std::filesystem;

namespace musaport {
namespace {

void markSuppressedObstacles(FilePlan &plan) {
  std::set<std::pair<Position, FindingId>> reported;
  for (const Finding &finding : plan.findings)
    reported.emplace(finding.position, finding.id);
  for (Obstacle &obstacle : plan.obstacles)
    obstacle.isSuppressed = !reported.contains({obstacle.position, obstacle.id});
}

class Writer {
public:
  Writer(const TreeFacts &facts, const PortOptions &options, Output &output,
         llvm::raw_ostream &results, Report &report)
      : facts_(facts), options_(options), output_(output), results_(results), report_(report),
        planner_(facts, output, options.jobs) {}

  void run() {
    const llvm::ArrayRef<Entry> entries = facts_.tree.entries();
    runStep(&Output::begin);
    if (!facts_.tree.direction().isBack)
      report_.setCard(facts_.portedAs);
    if (facts_.tiesFilesTogether())
      output_.expectInterlockedFiles();
    mapInOrder(
        entries.size(), options_.jobs, [&](std::size_t i) { return portEntry(entries[i]); },
        [&](std::size_t i, const EntryResult &result) { take(entries[i], result); });
    writeSupportFiles();
    runStep(&Output::end);
    for (const std::string &warning : output_.warnings())
      report_.stream() << "musaport: warning: " << printable(warning) << '\n';
    if (facts_.options.assesses) {
      auto [table, workList] = kernels::assessKernels(facts_, obstacles_, options_.jobs);
      report_.addKernels(std::move(table), std::move(workList));
    }
  }

private:
  struct EntryResult {
    FilePlan plan;
    /// What belongs on standard output, or the text of a file that the port carries.
    std::string printed;
    std::string failure;
  };

  [[nodiscard]] EntryResult portEntry(const Entry &entry) const {
    if (entry.isContext)
      return {};
    if (const auto refusal = facts_.refusals.find(facts_.tree.indexOf(entry));
        refusal != facts_.refusals.end())
      return {.failure = entry.shown() + ": " + refusal->second};
    EntryResult result;
    try {
      planner_.plan(entry, [&](FilePlan plan, const SourceText &source) {
        result.plan = std::move(plan);
        result.printed = write(entry, result.plan, source);
      });
    } catch (const LimitError &error) {
      result.failure = entry.shown() + ": " + error.what();
    } catch (const std::runtime_error &error) {
      result.failure = error.what();
    }
    return result;
  }

  /// Returns EntryResult::printed.
  std::string write(const Entry &entry, FilePlan &plan, const SourceText &source) const {
    if (entry.finding != nullptr)
      plan.findings.insert(plan.findings.begin(), *entry.finding);
    if (facts_.options.assesses && !entry.isCode())
      noteObstacles(plan);
    if (options_.project != nullptr)
      options_.project->suppress(entry.source(), plan);
    if (!plan.obstacles.empty())
      markSuppressedObstacles(plan);
    const std::string edited = plan.edits.empty() ? "" : source.apply(plan.edits);
    const llvm::StringRef ported = plan.edits.empty() ? source.bytes() : edited;
    report_.study(entry, plan, source, ported);
    if (entry.isCarried())
      return ported.str();
    return output_.write({entry, source.bytes(), ported, plan.changes.rewrites});
  }

  void take(const Entry &entry, const EntryResult &result) {
    if (entry.isContext)
      return;
    if (!entry.isCarried())
      results_ << result.printed;
    else if (result.failure.empty())
      carried_[entry.path] = result.printed;
    report_.add(entry, result.plan);
    if (!result.plan.obstacles.empty())
      obstacles_[facts_.tree.indexOf(entry)] = result.plan.obstacles;
    if (!result.plan.supportHeaders.empty() || !result.plan.instructionFunctions.empty()) {
      SupportFolder &folder = supportFolders_[planner_.supportFolderOf(entry)];
      folder.addHeaders(result.plan.supportHeaders);
      folder.addFunctions(result.plan.instructionFunctions);
    }
    // Lowered PTX replaces the only text from which its functions can be made.
    if (!result.plan.instructionFunctions.empty())
      output_.expectInterlockedFiles();
    if (result.plan.importsPythonModule)
      pythonModules_.insert(entry.source().parent_path() / pythonModuleFileName.data());
    if (!result.failure.empty())
      report_.addFailure(result.failure);
  }

  void writeSupportFolder(const fs::path &path, const SupportFolder &folder) {
    const auto texts = folder.texts({path, output_.placeOf(path)}, facts_.portedAs.choice);
    for (const auto &[name, text] : texts)
      writeSupport(path / name, text);
    for (const std::string &header : folder.headers())
      if (!texts.contains(header))
        report_.addFailure((path / header).native() +
                           ": is missing, and only the asm statements that it replaced can give "
                           "its functions; restore it, or port the original again");
  }

  void writeSupportFiles() {
    std::set<fs::path> needed;
    for (const auto &[path, folder] : supportFolders_)
      for (const std::string &header : folder.headers())
        needed.insert(path / header);
    for (const fs::path &other : output_.otherSupportHeaders(needed))
      if (isSupportHeader(other.filename().native()))
        supportFolders_[other.parent_path()].addHeaders({other.filename()});
    for (const auto &[path, folder] : supportFolders_)
      writeSupportFolder(path, folder);
    for (const auto &[path, text] : carried_)
      writeSupport(path, text);
    for (const fs::path &path : pythonModules_)
      writeSupport(path, planner_.pythonModule());
  }

  void writeSupport(const fs::path &path, llvm::StringRef text) try {
    results_ << output_.writeSupport(path, text);
  } catch (const std::runtime_error &error) {
    report_.addFailure(error.what());
  }

  /// The output sees the failures so far, and may add its own.
  void runStep(void (Output::*step)(Failures &)) {
    Failures failures = report_.totals().failures;
    const std::size_t known = failures.size();
    (output_.*step)(failures);
    for (const std::string &failure : llvm::drop_begin(failures, known))
      report_.addFailure(failure);
  }

  const TreeFacts &facts_;
  const PortOptions &options_;
  Output &output_;
  llvm::raw_ostream &results_;
  Report &report_;
  Planner planner_;
  std::map<fs::path, SupportFolder> supportFolders_;
  std::set<fs::path> pythonModules_;
  std::map<fs::path, std::string> carried_;
  kernels::Obstacles obstacles_;
};

} // namespace

void writePort(const TreeFacts &facts, const PortOptions &options, Output &output,
               llvm::raw_ostream &results, Report &report) {
  Writer(facts, options, output, results, report).run();
}

} // namespace musaport
