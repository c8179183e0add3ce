#include "ptx_tree/barrier_kernels.h"
#include "rewrite/rewrites.h"
#include "support_headers/support_headers.h"

namespace musaport {
namespace {

void emulateBlockBarriers(const FileView &file, Draft &draft) {
  const auto found = file.facts().barriers.blockBarriers.find(file.index());
  if (found == file.facts().barriers.blockBarriers.end())
    return;
  for (const auto &[begin, end] : found->second) {
    llvm::StringRef kind = file.source().view().slice(begin, end);
    const bool isName = kind.consume_front("__syncthreads");
    const std::string name = isName ? "__syncthreads" + kind.str() : "sync";
    const std::string call = "musaport_barrier_zero" + (isName ? kind.str() : "()");
    if (file.isKept(begin) || !draft.edits.replace({begin, end}, call)) {
      draft.findings.reportAlways(
          begin, FindingId::InlinePtx, Severity::Error, name,
          "this must meet an emulated arrival at barrier 0, and its text is "
          "not edited. Write " +
              cite(call));
      continue;
    }
    draft.needs.push_back({headerDefining(prepareBarriers), begin});
    draft.changes.rewrites.emplace(rewrites::loweredPtx);
    draft.findings.report(begin, FindingId::Emulated, Severity::Warning, name,
                          cite(name) +
                              " is emulated with a counter in shared memory, since a warp "
                              "may arrive at its barrier, number 0, without waiting there");
  }
}

} // namespace

void prepareNamedBarriers(const FileView &file, Draft &draft) {
  emulateBlockBarriers(file, draft);
  const auto found = file.facts().barriers.kernels.find(file.index());
  if (found == file.facts().barriers.kernels.end())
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
    draft.needs.push_back({headerDefining(prepareBarriers), brace});
    draft.changes.rewrites.emplace(rewrites::loweredPtx);
  }
}

} // namespace musaport
