#include "pipeline/plan_file.h"

#include "base/parallel.h"
#include "base/read_file.h"
#include "checks/checks.h"
#include "edit/suppression.h"
#include "kernels/kernels.h"
#include "languages/build_files.h"
#include "pipeline/plan_embedded.h"
#include "rewrite/support_includes.h"
#include "workspace/released_headers.h"

namespace musaport {
namespace {

/// A report says how many files an error reaches through includes.
void noteIncludes(const FileView &file, FilePlan &plan) {
  for (const Directive &directive : file.tokens().directives)
    for (const Entry *included : file.sourcesIncludedBy(directive))
      plan.includedEntries.push_back(file.tree().indexOf(*included));
}

/// Clang meets errors in a file that uses what MUSA lacks, and a note on that adds nothing.
void dropExplainedParseNote(std::vector<Finding> &findings) {
  if (llvm::any_of(findings, [](const Finding &each) { return each.severity == Severity::Error; }))
    std::erase_if(findings, [](const Finding &each) {
      return each.id == FindingId::ParseError && each.severity == Severity::Note;
    });
}

FilePlan planForBinary() {
  return {.findings = {{FindingId::Encoding,
                        Severity::Warning,
                        {},
                        "",
                        "this is not a text file, so its bytes stay as they are. If it is UTF-16, "
                        "save it with a byte-order mark"}}};
}

} // namespace

void noteObstacles(FilePlan &plan) {
  for (const Finding &finding : plan.findings)
    if (finding.severity == Severity::Error ||
        (finding.id == FindingId::Emulated && finding.severity != Severity::Note))
      plan.obstacles.push_back({finding});
}

Planner::Planner(const TreeFacts &facts, const Output &output, unsigned jobs)
    : facts_(facts), output_(output),
      builds_(facts.tree, facts.rules, facts.options, facts.portedAs, facts.libraries,
              [&facts](const Entry &holder, const std::string &text) {
                return planEmbeddedCode(facts, holder, text);
              }),
      includedNeeds_(facts, jobs) {
  if (facts.options.portsCutlass)
    findReachedInCutlass(jobs);
}

void Planner::findReachedInCutlass(unsigned jobs) {
  const llvm::ArrayRef<Entry> entries = facts_.tree.entries();
  kernels::Obstacles all;
  mapInOrder(
      entries.size(), jobs,
      [&](std::size_t i) {
        const bool isOfCutlass = entries[i].cutlass == CutlassPart::Ported && entries[i].isCode();
        return isOfCutlass ? planSource(FileView(facts_, entries[i])).findings
                           : std::vector<Finding>();
      },
      [&](std::size_t i, std::vector<Finding> findings) {
        for (Finding &finding : findings)
          all[i].push_back({std::move(finding)});
      });
  reachedInCutlass_ = kernels::findReachedObstacles(facts_, all, jobs);
}

std::filesystem::path Planner::supportFolderOf(const Entry &entry) const {
  return output_.supportRoot(facts_.tree, entry) / supportFolderName.data();
}

std::string Planner::pythonModule() const {
  return withOwnDigest(build::pythonModuleText(builds_));
}

void Planner::plan(const Entry &entry, Take take) const {
  if (entry.isCode()) {
    const FileView file(facts_, entry);
    take(file.source().isBinary() ? planForBinary() : planSource(file), file.source());
  } else if (entry.isCarried()) {
    take({}, readSource(entry));
  } else if (entry.kind == EntryKind::Python) {
    const SourceText source = readSource(entry);
    FilePlan plan = source.isBinary() ? planForBinary() : build::planPython(builds_, entry, source);
    if (plan.edits.empty() && plan.suppressed == 0 &&
        llvm::all_of(plan.findings,
                     [](const Finding &each) { return each.severity == Severity::Note; }))
      llvm::append_range(plan.findings, checkCopiedFile(facts_, entry));
    if (plan.importsPythonModule && !output_.deliversSupport())
      plan.findings.insert(plan.findings.begin(),
                           {FindingId::SupportHeader,
                            Severity::Note,
                            {},
                            pythonModuleName.str(),
                            "the port imports " + pythonModuleFileName.str() +
                                ", which -t does not print; any other output writes it"});
    take(std::move(plan), source);
  } else if (entry.isBuildFile()) {
    const SourceText source = readSource(entry);
    // A linker's map may well be binary, and so may a shell archive.
    const bool mustBeText = entry.kind == EntryKind::CMakeFile || entry.kind == EntryKind::Makefile;
    take(mustBeText && source.isBinary() ? planForBinary()
                                         : build::planBuildFile(builds_, entry, source),
         source);
  } else if (entry.kind == EntryKind::Other) {
    take({.findings = checkCopiedFile(facts_, entry)}, SourceText(""));
  } else {
    take({}, SourceText(""));
  }
}

FilePlan Planner::planSource(const FileView &file) const {
  const Entry &entry = file.entry();
  Draft draft(file);
  FilePlan plan;
  rewriteSource(file, draft);
  if (!file.direction().isBack)
    portKernelStrings(file, draft);
  if (!file.direction().isBack)
    plan.supportHeaders =
        includeSupport(file, draft, includedNeeds_,
                       {[&] { return supportFolderOf(entry); }, output_.deliversSupport(),
                        [&] { return builds_.installerOf(entry); }});
  runChecks(file, draft.findings);

  plan.edits = std::move(draft.edits).finish();
  plan.findings = std::move(draft.findings).finish();
  dropExplainedParseNote(plan.findings);
  // What Clang cannot parse stops the build, whoever reaches it.
  if (entry.cutlass == CutlassPart::Ported && reachedInCutlass_)
    std::erase_if(plan.findings, [&](const Finding &finding) {
      return (finding.id != FindingId::MccError || finding.name != mcc::other.name) &&
             !reachedInCutlass_->contains({file.index(), finding.position});
    });
  plan.changes = draft.changes;
  if (!file.options().inlinesSupport)
    plan.instructionFunctions = std::move(draft.instructionFunctions);
  plan.uses = std::move(draft.uses);
  plan.aliases = std::move(draft.aliases);
  if (facts_.semantics)
    plan.depth = file.semantics().depth;
  if (file.options().assesses) {
    noteIncludes(file, plan);
    noteObstacles(plan);
  }
  applySuppressionComments(file.source(), file.tokens().comments, plan);
  return plan;
}

} // namespace musaport
