#include "pipeline/port.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "base/read_file.h"
#include "buildfiles/build_files.h"
#include "passes/passes.h"
#include "passes/support_headers.h"
#include "pipeline/survey.h"
#include "report/patch.h"

#include "llvm/ADT/ScopeExit.h"

namespace musaport {
namespace {

struct EntryResult {
  FilePlan plan;
  std::string printed;
  std::string failure;
};

EntryResult portEntry(const Entry &entry, const TreeContext &context, const build::Context &builds,
                      const PortOptions &options, Output &output, Report &report) {
  EntryResult result;
  if (const auto refusal = context.facts.refusals.find(context.tree.indexOf(entry));
      refusal != context.facts.refusals.end())
    return {.failure = entry.shown() + ": " + refusal->second};
  try {
    const SourceText source = entry.hasText() ? readSource(entry) : SourceText("");
    FilePlan &plan = result.plan;
    if (entry.isCode())
      plan = planFile(context, entry, source);
    else if (entry.isBuildFile())
      plan = build::planBuildFile(builds, entry, source);
    else if (entry.kind == EntryKind::Other)
      plan = planCopiedFile(context, entry);
    if (entry.finding != nullptr)
      plan.findings.insert(plan.findings.begin(), *entry.finding);
    if (options.project != nullptr)
      options.project->suppress(entry.source(), plan);
    const std::string edited = plan.edits.empty() ? "" : source.apply(plan.edits);
    const llvm::StringRef ported = plan.edits.empty() ? source.bytes() : edited;
    report.study(entry, plan, source, ported);
    result.printed = output.write({entry, source.bytes(), ported});
  } catch (const LimitError &error) {
    result.failure = entry.shown() + ": " + error.what();
  } catch (const std::runtime_error &error) {
    result.failure = error.what();
  }
  return result;
}

using EarlyResults = std::map<std::size_t, EntryResult>;

/// Ports what guards cannot change, for as long as they are being settled.
EarlyResults portEarly(const Tree &tree, const GuardedFiles &guarded,
                       const std::atomic<bool> &isSettling,
                       llvm::function_ref<EntryResult(std::size_t)> portAt) {
  constexpr std::size_t mostHeld = 2048;
  EarlyResults results;
  // Code comes last, to give the guarded files time to become known.
  for (const bool takesCode : {false, true})
    for (std::size_t i = 0; i < tree.entries().size() && isSettling && results.size() < mostHeld;
         ++i)
      if (tree.entries()[i].isCode() == takesCode && !(takesCode && guarded.mayHave(i)))
        results.emplace(i, portAt(i));
  return results;
}

/// The way back needs no guards.h. One that was edited stays.
void dropGuardsHeaders(Tree &tree) {
  for (const std::size_t index : tree.withFileName("guards.h")) {
    Entry &entry = tree.entries()[index];
    if (!entry.isCode() || entry.source().parent_path().filename() != supportFolderName.data())
      continue;
    entry.kind = EntryKind::Other;
    entry.dropped = readFile(entry.source()) == supportText("guards.h");
    const Entry *folder = tree.find(entry.source().parent_path());
    if (folder != nullptr &&
        std::distance(std::filesystem::directory_iterator(folder->source()), {}) == 1)
      tree.entries()[tree.indexOf(*folder)].dropped = entry.dropped;
  }
}

class PatchOutput : public Output {
public:
  explicit PatchOutput(const Tree &tree) : tree_(tree) {}

  std::string write(const PortedEntry &item) override {
    if (item.entry.dropped && item.entry.kind != EntryKind::Folder)
      return formatRemoval(item.entry, tree_.root(), supportText("guards.h"));
    return item.differs() ? formatPatch(item.entry, tree_.root(), item.original, item.ported) : "";
  }

  std::string writeSupport(const std::filesystem::path &path, llvm::StringRef bytes) override {
    if (!std::filesystem::exists(path))
      return formatNewFile(path.lexically_relative(tree_.root()), bytes);
    const std::string present = readFile(path);
    return present == bytes ? "" : formatPatch({.path = path}, tree_.root(), present, bytes);
  }

private:
  const Tree &tree_;
};

} // namespace

void port(Tree &tree, const RuleSet &rules, const PortOptions &options, Output &output,
          llvm::raw_ostream &results, Report &report) {
  const IncludeResolver includes(tree, options.flags.includeFolders);
  MacroTable macros(tree);
  TreeFacts facts = survey(tree, rules, includes, macros, options.jobs);
  facts.own.declared.insert_range(options.flags.macros);
  facts.own.defined.insert_range(options.flags.macros);
  if (options.semantic)
    facts.semantics = analyse(tree, rules, *options.semantic, options.jobs, report.stream());
  const auto supportFolder = [&](const Entry &entry) {
    return output.supportRoot(tree, entry) / supportFolderName.data();
  };
  const build::Context builds(tree, rules, options.translation.target);
  const TreeContext context{tree,
                            rules,
                            facts,
                            includes,
                            options.translation,
                            supportFolder,
                            output.deliversSupport(),
                            [&](const Entry &header) { return builds.installerOf(header); }};
  if (tree.direction().isBack)
    dropGuardsHeaders(tree);

  std::set<std::filesystem::path> support;
  const auto runStep = [&](void (Output::*step)(Failures &)) {
    const std::vector<std::string> &known = report.totals().failures;
    Failures failures = known;
    (output.*step)(failures);
    for (const std::string &failure : llvm::drop_begin(failures, known.size()))
      report.addFailure(failure);
  };
  const auto portAt = [&](std::size_t i) {
    return portEntry(tree.entries()[i], context, builds, options, output, report);
  };
  // Much of the guards' work has one thread, so what does not depend on it runs beside it.
  std::atomic<bool> isSettling = facts.hasGuards && !tree.direction().isBack;
  GuardedFiles guarded;
  std::map<std::size_t, guards::FileGuards> settled;
  EarlyResults early;
  runBoth(
      isSettling ? options.jobs : 1,
      [&] {
        const llvm::scope_exit finish([&] { isSettling = false; });
        if (isSettling)
          settled = surveyGuards(context, options.jobs, guarded);
      },
      [&] {
        facts.pastes = followPastes(tree, std::move(macros), facts, rules, options.jobs);
        runStep(&Output::begin);
        early = portEarly(tree, guarded, isSettling, portAt);
      });
  facts.guards = std::move(settled);
  if (!facts.pastes.empty() || !facts.guards.empty())
    output.expectInterlockedFiles();
  mapInOrder(
      tree.entries().size(), options.jobs,
      [&](std::size_t i) {
        const auto done = early.find(i);
        return done != early.end() ? std::move(done->second) : portAt(i);
      },
      [&](std::size_t i, const EntryResult &result) {
        // A summary makes room once its file is planned, unless an includer's plan may read it.
        if (!facts.isIncluded[i])
          facts.files[i] = {};
        results << result.printed;
        report.add(tree.entries()[i], result.plan);
        if (!result.plan.supportHeaders.empty())
          for (const std::string &header : withTheirIncludes(result.plan.supportHeaders))
            support.insert(supportFolder(tree.entries()[i]) / header);
        if (!result.failure.empty())
          report.addFailure(result.failure);
      });
  for (const std::filesystem::path &header : support) {
    try {
      results << output.writeSupport(header, supportText(header.filename().native()));
    } catch (const std::runtime_error &error) {
      report.addFailure(error.what());
    }
  }
  runStep(&Output::end);
}

std::unique_ptr<Output> makePatchOutput(const Tree &tree) {
  return std::make_unique<PatchOutput>(tree);
}

} // namespace musaport
