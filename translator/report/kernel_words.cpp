#include "report/kernel_words.h"

#include "report/finding_docs.h"
#include "report/plain_text.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport {

std::string describeCounts(const KernelTable &table) {
  std::vector<std::string> parts;
  for (const auto [name, count] : llvm::zip(kernelStatusNames, table.counts()))
    parts.push_back(std::to_string(count) + " " + name.str());
  return llvm::join(parts, ", ");
}

std::string describeHeldKernels(const KernelTable &table) {
  const auto held = llvm::count_if(table.kernels, [](const Kernel &kernel) {
    return kernel.status <= KernelStatus::Emulated && kernel.sharesFileWithErrors;
  });
  if (held == 0)
    return "";
  return "Other errors in " + std::string(held == 1 ? "its file" : "their files") + " keep " +
         counted(static_cast<std::size_t>(held), "ready or emulated kernel") + " from building.";
}

std::string describeGain(const WorkItem &item) {
  constexpr std::array<const char *, concernNames.size()> places{
      "", "host code", "build files", "", "unused code", "tests", "vendored code"};
  const std::string kernels = counted(item.affects, "kernel");
  if (item.concern == Concern::Speed)
    return "slows " + kernels;
  if (item.concern == Concern::Kernels)
    return "frees " + std::to_string(item.frees) + " of " + kernels;
  return places.at(static_cast<std::size_t>(item.concern)) + (", " + counted(item.uses, "use"));
}

/// A message ends in its advice, if it has any, after a full stop or a semicolon.
std::string adviceFor(const WorkItem &item) {
  const llvm::StringRef message = item.message;
  llvm::StringRef advice = message.split(". ").second;
  if (advice.empty())
    advice = message.split("; ").second;
  // These two end in words that make sense only after the rest.
  if (item.id == FindingId::Emulated || item.id == FindingId::ArchGuard)
    advice = "";
  std::string text = advice.empty() ? docsOf(item.id).remedy() : advice.str();
  if (text.starts_with("follow the advice"))
    text = message;
  if (!text.empty())
    text.front() = llvm::toUpper(text.front());
  return text.ends_with('.') ? text : text + ".";
}

} // namespace musaport
