#include "report/running_report.h"

namespace musaport {

void RunningReport::add(const Entry &entry, const FilePlan &plan) {
  if (level_ == LogLevel::Debug && entry.hasText())
    stream() << printable(entry.shown()) << ": " << counted(plan.edits.size(), "edit") << '\n';
  if (!plan.findings.empty())
    shown_ = entry.shown();
  Report::add(entry, plan);
}

void RunningReport::addFinding(const Entry &, const Finding &finding, std::size_t) {
  if (static_cast<int>(finding.severity) + static_cast<int>(LogLevel::Info) >=
      static_cast<int>(level_))
    stream() << formatFinding(shown_, finding, painter_);
}

void RunningReport::printSummary() const {
  if (level_ > LogLevel::Info)
    return;
  const Totals &all = totals();
  const auto ifAny = [](std::size_t count, const std::string &noun) {
    return count > 0 ? ", " + counted(count, noun) : "";
  };
  llvm::raw_ostream &out = stream();
  out << "Files:    " << counted(all.sources, "source file") << " (" << all.edited << " edited, "
      << all.renamed << " renamed), " << counted(all.others, "other file") << '\n'
      << "Changed:  " << counted(all.names, "name") << ", " << counted(all.includes, "include")
      << ifAny(all.guards, "guard") << ifAny(all.lowered, "PTX statement")
      << ifAny(all.buildFilesEdited, "build file") << '\n'
      << "Findings: " << describe(all.findings);
  if (all.suppressed > 0)
    out << "; " << all.suppressed << " suppressed";
  out << '\n';
  if (const auto [tokens, withErrors, parsed] = all.byDepth; tokens + withErrors + parsed > 0)
    out << "Checked:  " << parsed << " parsed, " << withErrors << " parsed with errors, " << tokens
        << " by tokens alone\n";
  if (all.lacksSemanticPass)
    out << "Checked:  " << byTokensAlone << '\n';
  if (hasFailures())
    out << "Failed:   " << counted(all.failures.size(), "file") << '\n';
  if (!all.cutlass.empty())
    out << "Library:  " << printable(all.cutlass) << '\n';
  printCard();
}

void RunningReport::printCard() const {
  if (const std::optional<PortedAs> &card = totals().portedAs) {
    stream() << "Card:     " << printable(card->sentence()) << '\n';
    if (!card->alternative.empty())
      stream() << "          " << card->alternative << '\n';
  }
}

} // namespace musaport
