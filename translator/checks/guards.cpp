// This check reports the guards that the choice of a card (guards/) has had to doubt or overrule.

#include "checks/checks.h"

namespace musaport {

void checkGuards(const FileView &file, FindingSink &findings) {
  constexpr std::array<llvm::StringRef, guardFamilyCount> names{"__CUDA_ARCH__", "CUDART_VERSION",
                                                                "__NVCC__"};
  for (const guards::GuardFinding &finding : file.guards().findings)
    if (!file.options().aliases || finding.severity != Severity::Note)
      findings.report(finding.offset, findingIdOf(finding.family), finding.severity,
                      names.at(static_cast<std::size_t>(finding.family)), finding.message);
}

} // namespace musaport
