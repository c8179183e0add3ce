#include "report/formats.h"
#include "report/kernel_words.h"
#include "report/plain_text.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Unicode.h"

namespace musaport {
namespace {

constexpr std::size_t screenWidth = 80;
constexpr std::size_t fewestRows = 3;
/// The summary of a large tree keeps to the first, and a small one's findings get the second.
constexpr std::size_t smallScreenHeight = 24;
constexpr std::size_t screenHeight = 50;
/// Past this many different findings, the few that fit would say little.
constexpr std::size_t mostFindingsShown = 40;

std::size_t heightOf(llvm::StringRef text) {
  return text.count('\n');
}

/// Cuts a text at its front, where a path says least.
std::string keepEnd(const std::string &text, std::size_t room) {
  if (text.size() <= room)
    return text;
  return "..." + llvm::StringRef(text)
                     .take_back(room - 3)
                     .drop_while([](char c) { return (c & 0xC0) == 0x80; })
                     .str();
}

std::size_t widthOf(llvm::StringRef text) {
  const int width = llvm::sys::unicode::columnWidthUTF8(text);
  return width < 0 ? text.size() : static_cast<std::size_t>(width);
}

class TextPrinter {
public:
  TextPrinter(const llvm::raw_ostream &screen, const Assessment &assessment, bool showsAll)
      : all_(assessment), painter_(screen), showsAll_(showsAll) {}

  /// The summary comes last, where a terminal leaves it in view.
  std::string print() {
    const auto groups = foldRepeats(all_);
    isSummaryAlone_ = !showsAll_ && !all_.comparison && groups.size() > mostFindingsShown;
    const std::string summary = capture([&] { printSummary(); });
    if (isSummaryAlone_)
      return "The findings are too many to show; --all lists them, and each kernel.\n" + summary;

    std::vector<Block> blocks;
    if (showsAll_)
      for (const AssessedFinding &finding : all_.findings)
        blocks.push_back({capture([&] { printFinding(finding); })});
    else
      for (const auto &repeats : groups)
        blocks.push_back({capture([&] { printRepeats(repeats); }), rankOf(*repeats.front())});
    if (all_.comparison)
      blocks.push_back({capture([&] { printFixed(all_.comparison->fixed); })});
    if (all_.kernels && (showsAll_ || !all_.comparison))
      for (const Kernel &kernel : all_.kernels->kernels)
        if (showsAll_ || kernel.status != KernelStatus::Ready)
          blocks.push_back({capture([&] { printKernel(kernel); }), Rank::Kernel});
    // A gate in CI must show all that fails it.
    printWhatFits(blocks,
                  showsAll_ || all_.comparison ? SIZE_MAX : screenHeight - heightOf(summary) - 2);
    return text_ + (text_.empty() ? "" : "\n") + summary;
  }

private:
  /// The order in which blocks get room on the screen.
  enum class Rank : std::uint8_t { Error, Kernel, Warning, Note };
  struct Block {
    std::string text;
    Rank rank = Rank::Error;
  };

  static Rank rankOf(const Finding &finding) {
    constexpr std::array ranks{Rank::Note, Rank::Warning, Rank::Error};
    return ranks.at(static_cast<std::size_t>(finding.severity));
  }

  std::string capture(llvm::function_ref<void()> printPart) {
    std::string before = std::exchange(text_, {});
    printPart();
    return std::exchange(text_, std::move(before));
  }

  void printWhatFits(llvm::ArrayRef<Block> blocks, std::size_t room) {
    std::vector<bool> fits(blocks.size());
    for (const Rank rank : {Rank::Error, Rank::Kernel, Rank::Warning, Rank::Note})
      for (const auto [index, block] : llvm::enumerate(blocks))
        if (block.rank == rank && heightOf(block.text) <= room) {
          room -= heightOf(block.text);
          fits[index] = true;
        }
    for (const auto [index, block] : llvm::enumerate(blocks))
      out_ << (fits[index] ? llvm::StringRef(block.text) : "");
    if (const auto left = llvm::count(fits, false); left > 0)
      out_ << left << " more did not fit the screen; --all lists them.\n";
  }

  void printRepeats(llvm::ArrayRef<const AssessedFinding *> repeats) {
    printFinding(*repeats.front());
    printPlaces(repeats.drop_front());
  }

  void printFixed(llvm::ArrayRef<PastFinding> fixed) {
    for (const PastFinding &past : fixed)
      out_ << painter_.bold("fixed: ") << printable(past.file) << ": " << printable(past.message)
           << " [" << printable(past.id) << "]\n";
  }

  [[nodiscard]] std::string whereIs(const NamedPlace &place) const {
    return printable(all_.files[place.file].shown) + ':' + std::to_string(place.line);
  }

  void printKernel(const Kernel &kernel) {
    out_ << painter_.bold(whereIs(kernel) + ":") << " kernel " << cite(printable(kernel.name))
         << ": " << painter_.bold(spelling(kernel.status)) << '\n';
    for (const NamedPlace &step : kernel.chain)
      out_ << (&step == &kernel.chain.back() ? "      because of " : "      through ")
           << printable(step.name) << " at " << whereIs(step) << '\n';
  }

  void printKernelCounts(const KernelTable &table) {
    out_ << painter_.bold("Kernels: " + describeCounts(table)) << "\n  " << meaningOfReady << '\n';
    if (!all_.totals.lacksSemanticPass)
      out_ << "  " << describeExactness(table) << '\n';
  }

  void printSummary() {
    if (all_.kernels && !all_.kernels->kernels.empty())
      printKernelCounts(*all_.kernels);
    const std::string closing = capture([&] {
      printUses();
      if (const std::string lacks = all_.uses.describeLacks(); !lacks.empty())
        out_ << lacks << '\n';
      if (showsAll_ || !all_.kernels)
        printHandWork();
      printTotals();
    });
    printWorkList(all_.workList, heightOf(text_) + heightOf(closing) + 2);
    out_ << closing;
  }

  void printWorkList(llvm::ArrayRef<WorkItem> items, std::size_t otherLines) {
    // Advice is never cut short, so an item takes the lines that it needs.
    const std::size_t room = smallScreenHeight - std::min(otherLines, smallScreenHeight);
    std::string rows;
    std::size_t count = 0;
    for (const WorkItem &item : items) {
      const std::string row = capture([&] { printWorkItem(item, count + 1); });
      if (!showsAll_ && count > 0 && heightOf(rows + row) > room &&
          (isSummaryAlone_ || count >= fewestRows))
        break;
      rows += row;
      ++count;
    }
    openList("Work list", items.size(), count);
    out_ << rows;
  }

  void printWorkItem(const WorkItem &item, std::size_t rank) {
    const std::size_t width = showsAll_ ? SIZE_MAX : screenWidth;
    const std::string indent(5, ' ');
    const std::string gain = ": " + describeGain(item);
    out_ << llvm::formatv("{0,3}. ", rank)
         << painter_.bold(keepEnd(printable(item.name), width - indent.size() - gain.size()))
         << gain << '\n'
         << indent << keepEnd(whereIs(item), width - indent.size()) << '\n';
    printWrapped(printable(adviceFor(item)), indent, indent);
    if (showsAll_ && !item.names.empty())
      printWrapped(printable(describeCommonest(item)), indent, indent);
  }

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
    StatusCounts total{};
    for (const auto &[family, counts] : all_.uses.byFamily) {
      std::ranges::transform(total, counts, total.begin(), std::plus());
      if (!isSummaryAlone_)
        printRow(std::string(family), counts);
    }
    if (isSummaryAlone_)
      printRow("All families", total);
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
  std::size_t openList(const std::string &heading, std::size_t size,
                       std::size_t mostRows = fewestRows) {
    const std::size_t shown = showsAll_ ? size : std::min(size, mostRows);
    if (size > 0)
      out_ << painter_.bold(heading) << ": " << size << (shown < size ? " (--all lists them)" : "")
           << '\n';
    return shown;
  }

  void printListed(const std::string &counts, llvm::StringRef text) {
    out_ << counts << keepEnd(printable(text), showsAll_ ? SIZE_MAX : screenWidth - counts.size())
         << '\n';
  }

  void printHandWork() {
    const std::size_t shown = openList("Files that need hand work", all_.handWork.size());
    for (const std::size_t index : llvm::ArrayRef(all_.handWork).take_front(shown))
      printListed(llvm::formatv("  {0,11}  ", counted(all_.files[index].findings.back(), "error")),
                  all_.files[index].path);
  }

  void printWrapped(llvm::StringRef text, llvm::StringRef indent = "",
                    llvm::StringRef laterIndent = "  ") {
    for (; !text.empty(); indent = laterIndent) {
      const std::size_t room = screenWidth - indent.size();
      const llvm::StringRef line =
          text.size() <= room
              ? text
              : text.take_front(text.find(' ') > room ? text.find(' ') : text.rfind(' ', room + 1));
      out_ << indent << line << '\n';
      text = text.drop_front(line.size()).ltrim(' ');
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
    printWrapped(printable(totals.cutlass));
    if (totals.portedAs) {
      printWrapped(printable(totals.portedAs->sentence()));
      printWrapped(totals.portedAs->alternative);
    }
    if (totals.lacksSemanticPass)
      out_ << "Checked " << byTokensAlone << '\n';
    if (all_.comparison)
      out_ << painter_.bold("Against the baseline") << ": " << all_.comparison->addedCount()
           << " new, " << all_.comparison->fixed.size() << " fixed, " << all_.comparison->unchanged
           << " unchanged\n";
  }

  std::string text_;
  llvm::raw_string_ostream out_{text_};
  const Assessment &all_;
  Painter painter_;
  bool showsAll_;
  bool isSummaryAlone_ = false;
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
  out << TextPrinter(out, assessment, false).print();
}

void printFullText(llvm::raw_ostream &out, const Assessment &assessment) {
  out << TextPrinter(out, assessment, true).print();
}

} // namespace musaport
