#include "report/formats.h"
#include "report/kernel_words.h"
#include "report/plain_text.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport {
namespace {

// Together they keep a report below the 65,536 characters of a GitHub comment.
constexpr std::size_t longestText = 400;
constexpr std::size_t longestList = 24000;
constexpr std::size_t mostRanked = 10;

/// Only inside a code span is text safe from links, mentions and HTML alike.
std::string code(llvm::StringRef text, std::size_t longest = longestText) {
  const std::string shown =
      printable(text.take_front(longest)) + (text.size() > longest ? "..." : "");
  std::string fence = "`";
  while (llvm::StringRef(shown).contains(fence))
    fence += '`';
  const char *pad = fence.size() > 1 || shown.empty() ? " " : "";
  return fence + pad + shown + pad + fence;
}

void printList(llvm::raw_ostream &out, llvm::StringRef heading, llvm::ArrayRef<std::string> items,
               std::size_t most, std::size_t room) {
  if (items.empty())
    return;
  out << "\n### " << heading << "\n\n";
  std::size_t shown = 0;
  for (; shown < std::min(items.size(), most) && items[shown].size() + 3 <= room; ++shown) {
    room -= items[shown].size() + 3;
    out << "- " << items[shown] << '\n';
  }
  if (shown < items.size())
    out << "- and " << items.size() - shown << " more\n";
}

void printCard(llvm::raw_ostream &out, PortedAs card) {
  // A reason that names a place holds the user's text.
  if (card.reason.find(':') != std::string::npos)
    card.reason = code(card.reason);
  out << '\n' << card.sentence() << '.';
  if (!card.alternative.empty())
    out << ' ' << card.alternative << '.';
  out << '\n';
}

void printFindings(llvm::raw_ostream &out, const Assessment &all) {
  auto groups = foldRepeats(all);
  std::ranges::stable_sort(groups, std::greater(),
                           [](const auto &group) { return group.front()->severity; });
  std::vector<std::string> items;
  for (const auto &group : groups) {
    const AssessedFinding &first = *group.front();
    std::string &item = items.emplace_back("**" + spelling(first.severity).str() + "** ");
    item += code(all.files[first.file].path + ":" + std::to_string(first.position.line));
    if (group.size() > 1)
      item += " and " + std::to_string(group.size() - 1) + " more";
    item += " (" + spelling(first.id).str() + "): " + code(first.message);
  }
  printList(out, all.comparison ? "New findings" : "Findings", items, items.size(), longestList);
}

template <typename Range, typename Describe>
void printRanked(llvm::raw_ostream &out, llvm::StringRef heading, const Range &range,
                 Describe describe) {
  printList(out, heading, llvm::to_vector(llvm::map_range(range, describe)), mostRanked,
            longestList / 4);
}

std::string whereIs(const NamedPlace &place, const Assessment &all) {
  return code(all.files[place.file].path + ":" + std::to_string(place.line));
}

void printKernels(llvm::raw_ostream &out, const KernelTable &table, const Assessment &all) {
  std::vector<const Kernel *> unready;
  for (const Kernel &kernel : table.kernels)
    if (kernel.status != KernelStatus::Ready)
      unready.push_back(&kernel);
  std::ranges::stable_sort(unready, std::greater(), &Kernel::status);
  printRanked(out, "Kernels that are not ready", unready, [&](const Kernel *kernel) {
    std::string item = "**" + spelling(kernel->status).str() + "** " + code(kernel->name);
    for (const NamedPlace &step : kernel->chain)
      item += " &rarr; " + code(step.name);
    return item + ", at " + whereIs(kernel->chain.back(), all);
  });
}

} // namespace

void printMarkdown(llvm::raw_ostream &out, const Assessment &assessment) {
  const Totals &totals = assessment.totals;
  out << "## musaport: ";
  if (const auto &table = assessment.kernels; table && !table->kernels.empty())
    out << "kernels: " << describeCounts(*table) << "\n\n"
        << meaningOfReady << ' ' << describeExactness(*table) << "\n\n**"
        << describe(totals.findings) << ".** ";
  else
    out << describe(totals.findings) << "\n\n";
  out << counted(totals.sources, "source file") << " checked for " << assessment.target.name << ".";
  if (totals.lacksSemanticPass)
    out << " Checked " << byTokensAlone << '.';
  if (totals.suppressed > 0)
    out << ' ' << counted(totals.suppressed, "finding") << " suppressed.";
  if (const auto &comparison = assessment.comparison)
    out << " Against the baseline: **" << comparison->addedCount() << " new**, "
        << comparison->fixed.size() << " fixed, " << comparison->unchanged << " unchanged.";
  out << '\n';
  if (!totals.cutlass.empty())
    out << '\n' << code(totals.cutlass, SIZE_MAX) << '\n';
  if (totals.portedAs)
    printCard(out, *totals.portedAs);
  printRanked(out, "Work list", assessment.workList, [&](const WorkItem &item) {
    return code(item.name) + " (" + describeGain(item) + "), at " + whereIs(item, assessment) +
           ": " + code(adviceFor(item), SIZE_MAX);
  });
  if (assessment.kernels)
    printKernels(out, *assessment.kernels, assessment);
  out << assessment.uses.markdown();
  printRanked(out, "What the CPU toolkit lacks, and MUSA may have",
              llvm::to_vector(llvm::make_first_range(assessment.uses.lackedOnCpu)),
              [](const std::string &name) { return code(name); });
  printRanked(out, "Not checked", totals.failures,
              [](const std::string &failure) { return code(failure); });
  printRanked(out, "Files that need hand work", assessment.handWork, [&](std::size_t index) {
    const AssessedFile &file = assessment.files[index];
    return code(file.path) + ": " + counted(file.findings.back(), "error");
  });
  printFindings(out, assessment);
  if (assessment.comparison)
    printRanked(out, "Fixed", assessment.comparison->fixed, [](const PastFinding &past) {
      return code(past.file) + ": " + code(past.message);
    });
}

} // namespace musaport
