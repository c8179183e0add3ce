// This check finds includes of PyTorch's CUDA back end for which rules/torch.rules has no row.

#include "checks/checks.h"
#include "rules/questions.h"

namespace musaport {

void checkFrameworkGlue(const FileView &file, FindingSink &findings) {
  for (const Directive &directive : file.tokens().directives) {
    const Token *header = directive.includedHeader();
    if (header == nullptr || !isInFrameworkFolder(file.rules(), header->text()))
      continue;
    const llvm::StringRef path = header->text().trim("<>\"");
    if (!findings.isMuted(header->span()) && file.sourcesIncludedBy(directive).empty() &&
        file.rules().findHeader(path) == nullptr && file.rules().matchHeader(path) == nullptr)
      findings.reportHazard(
          header->span().begin, FindingId::FrameworkApi, header->text(),
          cite(path) +
              " is PyTorch's CUDA back end, and stays. torch_musa is not known to have it; "
              "look in its share/generated_cuda_compatible, and add a row with --rules",
          findings.severityOfFramework(header->span().begin));
  }
}

} // namespace musaport
