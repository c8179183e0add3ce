#include "report/kernel_words.h"

#include "report/finding_docs.h"
#include "report/plain_text.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport {

std::string describeCounts(const KernelTable &table) {
  std::vector<std::string> parts;
  std::array<std::size_t, kernelStatusNames.size()> held{};
  for (const Kernel &kernel : table.kernels)
    if (kernel.status <= KernelStatus::Emulated && kernel.sharesFileWithErrors)
      ++held.at(static_cast<std::size_t>(kernel.status));
  for (const auto [name, count, unbuilt] : llvm::zip(kernelStatusNames, table.counts(), held))
    parts.push_back(std::to_string(count) + " " + name.str() +
                    (unbuilt > 0 ? " (" + std::to_string(unbuilt) + " cannot build yet)" : ""));
  return llvm::join(parts, ", ");
}

std::string describeExactness(const KernelTable &table) {
  const auto exact = llvm::count_if(table.kernels, std::mem_fn(&Kernel::isExact));
  return "Clang has made " + std::to_string(exact) + " of " + std::to_string(table.kernels.size()) +
         " statuses exact.";
}

std::string describeCommonest(const WorkItem &item) {
  constexpr std::size_t most = 4;
  auto names = llvm::to_vector_of<std::string>(llvm::make_first_range(item.names));
  std::ranges::stable_sort(names, std::greater(),
                           [&](const std::string &name) { return item.names.at(name); });
  return "Used as " + llvm::join(llvm::ArrayRef(names).take_front(most), ", ") +
         (names.size() > most ? " and more." : ".");
}

std::string describeGain(const WorkItem &item) {
  constexpr std::array<const char *, concernNames.size()> places{
      "", "host code", "build files", "", "unused code", "tests", "vendored code"};
  const std::string kernels = counted(item.affects, "kernel");
  if (item.concern == Concern::Speed)
    return "slows " + kernels;
  if (item.concern == Concern::Kernels)
    return "frees " + std::to_string(item.frees) + " of " + kernels;
  return places.at(static_cast<std::size_t>(item.concern)) + (", " + counted(item.uses, "use")) +
         (item.reach > 1 ? ", reaches " + counted(item.reach, "file") : "");
}

std::string adviceFor(const WorkItem &item) {
  // A guard's message is long, and says only what is wrong. Any other has its own advice.
  std::string text = !item.advice.empty()              ? item.advice.str()
                     : item.id == FindingId::ArchGuard ? docsOf(item.id).remedy()
                                                       : item.message;
  if (!text.empty())
    text.front() = llvm::toUpper(text.front());
  return text.ends_with('.') ? text : text + ".";
}

} // namespace musaport
