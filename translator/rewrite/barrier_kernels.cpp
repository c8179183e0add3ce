#include "analysis/barrier_kernels.h"
#include "rewrite/rewrites.h"
#include "support_headers/support_headers.h"

namespace musaport {

void prepareNamedBarriers(const FileView &file, Draft &draft) {
  const auto found = file.facts().barrierKernels.find(file.index());
  if (found == file.facts().barrierKernels.end())
    return;
  for (const std::size_t brace : found->second) {
    if (file.isKept(brace)) {
      draft.findings.reportAlways(brace, FindingId::InlinePtx, Severity::Error, prepareBarriers,
                                  "this kernel may reach an emulated named barrier, and its text "
                                  "is not edited. Start it with " +
                                      prepareBarriers.str() + "();");
      continue;
    }
    draft.edits.insert(brace + 1, " " + prepareBarriers.str() + "();");
    draft.needs.push_back({headerExporting(prepareBarriers), brace});
  }
}

} // namespace musaport
