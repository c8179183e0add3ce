#include "report/report.h"

#include "report/plain_text.h"

namespace musaport {

std::string describe(const SeverityCounts &counts) {
  const auto [notes, warnings, errors] = counts;
  return counted(errors, "error") + ", " + counted(warnings, "warning") + ", " +
         counted(notes, "note");
}

bool hasAtOrAbove(const SeverityCounts &counts, Severity severity) {
  return llvm::any_of(llvm::drop_begin(counts, static_cast<std::size_t>(severity)),
                      [](std::size_t count) { return count > 0; });
}

void Report::add(const Entry &entry, const FilePlan &plan) {
  for (const auto [index, finding] : llvm::enumerate(plan.findings)) {
    if (finding.id == FindingId::MappedApi && !notedNames_.insert(finding.name).second)
      continue;
    // One remedy serves all that MUTLASS lacks.
    if (finding.library == cutlassLibrary && finding.severity == Severity::Error) {
      if (std::exchange(lacksCutlass_, true))
        continue;
      totals_.cutlass = "CUTLASS is not ported, because MUTLASS lacks " + cite(finding.name) +
                        " and no copy is at hand; pass --cutlass DIR";
    }
    ++totals_.findings.at(static_cast<std::size_t>(finding.severity));
    addFinding(entry, finding, index);
  }
  if (plan.changes.usesMutlass && totals_.cutlass.empty())
    totals_.cutlass = "CUTLASS is renamed to MUTLASS, which has all that the tree uses; put "
                      "MUTLASS on the include path";
  if (plan.depth)
    ++totals_.byDepth.at(static_cast<std::size_t>(*plan.depth));
  else if (!totals_.lacksSemanticPass && entry.kind == EntryKind::Source)
    totals_.lacksSemanticPass = hasCudaExtension(entry.source());
  totals_.sources += entry.isCode() ? 1 : 0;
  totals_.others +=
      entry.kind == EntryKind::Other || entry.isBuildFile() || entry.kind == EntryKind::Link ? 1
                                                                                             : 0;
  (entry.isCode() ? totals_.edited : totals_.buildFilesEdited) += plan.edits.empty() ? 0 : 1;
  totals_.renamed += entry.isCode() && entry.renamed ? 1 : 0;
  totals_.names += plan.changes.names;
  totals_.includes += plan.changes.includes;
  totals_.guards += plan.changes.guards;
  totals_.lowered += plan.changes.ptxStatements;
  totals_.suppressed += plan.suppressed;
}

void Report::setPortedCutlass(llvm::StringRef lacked) {
  totals_.cutlass = "CUTLASS itself is ported, because MUTLASS lacks " + cite(lacked);
}

void Report::addFailure(llvm::StringRef message) {
  totals_.failures.push_back(message.str());
  diagnostics_ << "musaport: error: " << printable(message) << '\n';
}

} // namespace musaport
