#include "report/formats.h"
#include "report/plain_text.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Unicode.h"

namespace musaport {
namespace {

constexpr std::size_t screenWidth = 80;
constexpr std::size_t countsWidth = 15;
/// Past this many different findings, they would bury the summary.
constexpr std::size_t mostFindingsShown = 40;

std::size_t widthOf(llvm::StringRef text) {
  const int width = llvm::sys::unicode::columnWidthUTF8(text);
  return width < 0 ? text.size() : static_cast<std::size_t>(width);
}

class TextPrinter {
public:
  TextPrinter(llvm::raw_ostream &out, const Assessment &assessment, bool showsAll)
      : out_(out), all_(assessment), painter_(out), showsAll_(showsAll) {}

  void print() {
    if (showsAll_) {
      for (const AssessedFinding &finding : all_.findings)
        printFinding(finding);
    } else if (const auto groups = foldRepeats(all_);
               groups.size() > mostFindingsShown && !all_.comparison) {
      out_ << "The findings are too many to show; --all lists them.\n";
      isSummaryAlone_ = true;
    } else {
      for (const auto &repeats : groups) {
        printFinding(*repeats.front());
        printPlaces(llvm::ArrayRef(repeats).drop_front());
      }
    }
    if (all_.comparison)
      for (const PastFinding &past : all_.comparison->fixed)
        out_ << painter_.bold("fixed: ") << printable(past.file) << ": " << printable(past.message)
             << " [" << printable(past.id) << "]\n";
    if (out_.tell() > start_ && !isSummaryAlone_)
      out_ << '\n';
    printUses();
    printHandWork();
    printBlockers();
    printTotals();
  }

private:
  void printFinding(const AssessedFinding &finding) {
    if (all_.comparison)
      out_ << painter_.bold(finding.isNew ? "new: " : "unchanged: ");
    out_ << formatFinding(all_.files[finding.file].shown, finding, painter_);
    const Excerpt &excerpt = finding.excerpt;
    if (excerpt.line().empty())
      return;
    const std::string number = llvm::formatv("{0,5}", finding.position.line);
    const std::string tildes(std::max<std::size_t>(widthOf(excerpt.marked), 1) - 1, '~');
    out_ << number << " | " << excerpt.line() << '\n'
         << std::string(number.size(), ' ') << " | " << std::string(widthOf(excerpt.before), ' ')
         << painter_.inColourOf(finding.severity, "^" + tildes) << '\n';
  }

  void printPlaces(llvm::ArrayRef<const AssessedFinding *> repeats) {
    constexpr std::size_t mostPlaces = 3;
    for (const AssessedFinding *finding : repeats.take_front(mostPlaces))
      out_ << "      also " << printable(all_.files[finding->file].shown) << ':'
           << finding->position.line << ':' << finding->position.column << '\n';
    if (repeats.size() > mostPlaces)
      out_ << "      and " << repeats.size() - mostPlaces << " more; --all lists them\n";
  }

  void printUses() {
    if (all_.uses.byFamily.empty())
      return;
    std::string heading = llvm::formatv("{0,-22}", "Uses of the toolkit");
    for (const llvm::StringRef status : statusNames)
      heading += llvm::formatv(status == statusNames.back() ? "{0,13}" : "{0,11}", status);
    out_ << painter_.bold(heading) << '\n';
    for (const auto &[family, counts] : all_.uses.byFamily)
      printRow(std::string(family), counts);
    for (const auto &[format, counts] : all_.uses.byFormat)
      printRow("Format: " + std::string(format), counts);
  }

  void printRow(const std::string &label, const StatusCounts &counts) {
    const auto cell = [](std::size_t count) { return count == 0 ? "-" : std::to_string(count); };
    out_ << llvm::formatv("  {0,-20}", label);
    for (const std::size_t count : llvm::drop_end(counts))
      out_ << llvm::formatv("{0,11}", cell(count));
    const std::string last = llvm::formatv("{0,13}", cell(counts.back()));
    out_ << (counts.back() > 0 ? painter_.inColourOf(Severity::Error, last) : last) << '\n';
  }

  /// Prints the heading, and says how many rows to print.
  std::size_t openList(const std::string &heading, std::size_t size) {
    constexpr std::size_t mostRows = 3;
    const std::size_t shown = showsAll_ ? size : std::min(size, mostRows);
    if (size > 0)
      out_ << painter_.bold(heading) << ": " << size << (shown < size ? " (--all lists them)" : "")
           << '\n';
    return shown;
  }

  /// A row is cut at the front of its text, where a path says least.
  void printListed(const std::string &counts, llvm::StringRef text) {
    std::string shown = printable(text);
    if (const std::size_t room = screenWidth - counts.size(); !showsAll_ && shown.size() > room)
      shown = "..." + llvm::StringRef(shown)
                          .take_back(room - 3)
                          .drop_while([](char c) { return (c & 0xC0) == 0x80; })
                          .str();
    out_ << counts << shown << '\n';
  }

  void printHandWork() {
    const std::size_t shown = openList("Files that need hand work", all_.handWork.size());
    for (const std::size_t index : llvm::ArrayRef(all_.handWork).take_front(shown))
      printListed(llvm::formatv("  {0,11}  ", counted(all_.files[index].findings.back(), "error")),
                  all_.files[index].path);
  }

  void printBlockers() {
    const std::size_t shown =
        openList("Blockers, by the files that they reach", all_.blockers.size());
    for (const Blocker &blocker : llvm::ArrayRef(all_.blockers).take_front(shown)) {
      printListed(llvm::formatv("  {0,11}  ", counted(blocker.reach, "file")),
                  llvm::formatv("{0}, {1} [{2}]", blocker.name, counted(blocker.uses, "use"),
                                spelling(blocker.id))
                      .str());
      std::string names = "such as";
      for (const std::string &name : blocker.commonest)
        if (names.size() + name.size() + countsWidth + 2 <= screenWidth)
          names += " " + name + ",";
      if (names.ends_with(',') && (showsAll_ || &blocker == all_.blockers.data()))
        printListed(std::string(countsWidth, ' '), llvm::StringRef(names).drop_back());
    }
  }

  void printTotals() {
    const Totals &totals = all_.totals;
    out_ << painter_.bold(counted(totals.sources, "source file") + " for " + all_.target.name.str())
         << ": " << describe(totals.findings);
    if (totals.suppressed > 0)
      out_ << "; " << totals.suppressed << " suppressed";
    if (!totals.failures.empty())
      out_ << "; " << totals.failures.size() << " not checked";
    out_ << '\n';
    if (totals.lacksSemanticPass)
      out_ << "Checked " << byTokensAlone << '\n';
    if (all_.comparison)
      out_ << painter_.bold("Against the baseline") << ": " << all_.comparison->addedCount()
           << " new, " << all_.comparison->fixed.size() << " fixed, " << all_.comparison->unchanged
           << " unchanged\n";
  }

  llvm::raw_ostream &out_;
  const Assessment &all_;
  Painter painter_;
  bool showsAll_;
  bool isSummaryAlone_ = false;
  std::uint64_t start_ = out_.tell();
};

} // namespace

std::vector<std::vector<const AssessedFinding *>> foldRepeats(const Assessment &assessment) {
  std::vector<std::vector<const AssessedFinding *>> groups;
  std::map<std::tuple<FindingId, Severity, llvm::StringRef>, std::size_t> indexes;
  for (const AssessedFinding &finding : assessment.findings) {
    if (!finding.isNew)
      continue;
    const auto [group, isFirst] =
        indexes.try_emplace({finding.id, finding.severity, finding.message}, groups.size());
    if (isFirst)
      groups.emplace_back();
    groups[group->second].push_back(&finding);
  }
  return groups;
}

void printText(llvm::raw_ostream &out, const Assessment &assessment) {
  TextPrinter(out, assessment, false).print();
}

void printFullText(llvm::raw_ostream &out, const Assessment &assessment) {
  TextPrinter(out, assessment, true).print();
}

} // namespace musaport
