#include "base/finding.h"
#include "rewrite/rewrites.h"
#include "rules/card_queries.h"

namespace musaport {
namespace {

void dropCall(const FileView &file, Draft &draft, const Cursor &at, const WrappedCall &call) {
  const std::size_t offset = at->span().begin;
  const std::string &overlap = file.facts().ptx.tree.lastingOverlap;
  // To let the next kernel start early is only a hint, but a wait may go only if none does.
  if (&call == dependentLaunchCalls().data() && !overlap.empty()) {
    draft.findings.report(offset, FindingId::UnsupportedApi, Severity::Error, call.cuda,
                          cite(call.cuda) + " does not port, since MUSA has no dependent launch " +
                              "and kernels may still overlap through " + cite(overlap));
    return;
  }
  if (file.isKept(offset) || !respell(file, draft, *at, call.wrapper))
    return;
  if (at[-1].is("::"))
    draft.edits.replace(at[-1].span(), "");
  draft.needs.push_back({"dependent_launch.h", offset});
  draft.findings.report(offset, FindingId::ApiDifference, Severity::Note, call.cuda,
                        cite(call.cuda) + " does nothing under MUSA, since the port launches no "
                                          "kernel before the last has ended");
  draft.findings.mute(at->span());
}

void ignoreOverlapAttribute(const FileView &file, Draft &draft) {
  const llvm::StringRef ofRuntime = overlapAttributes()[0].cuda;
  const llvm::StringRef ofDriver = overlapAttributes()[1].cuda;
  const PtxFacts &facts = file.facts().ptx;
  if (!facts.waitsForEarlierKernels || !facts.tree.lastingOverlap.empty() ||
      !file.mayMention({ofRuntime, ofDriver}))
    return;
  file.tokens().forEachName(
      [&](const Token &token) { return token.is(ofRuntime) || token.is(ofDriver); },
      [&](const Cursor &at, const Directive *) {
        const std::size_t offset = at->span().begin;
        const std::string ignored =
            at->is(ofRuntime) ? "musaLaunchAttributeIgnore" : "MU_LAUNCH_ATTRIBUTE_IGNORE";
        const std::string reason = ", since the port leaves out the waits for earlier kernels, and "
                                   "so kernels must not overlap";
        if (file.isKept(offset) ||
            !respell(file, draft, *at, overlapAttributes()[at->is(ofRuntime) ? 0 : 1].wrapper)) {
          draft.findings.reportAlways(offset, FindingId::InlinePtx, Severity::Error, at->text(),
                                      "replace " + cite(at->text()) + " with " + cite(ignored) +
                                          reason);
          return;
        }
        draft.findings.report(offset, FindingId::InlinePtx, Severity::Note, at->text(),
                              cite(at->text()) + " becomes " + cite(ignored) + " under MUSA" +
                                  reason);
        draft.findings.mute(at->span());
        draft.needs.push_back({"dependent_launch.h", offset});
      });
}

} // namespace

void turnOffKernelOverlap(const FileView &file, Draft &draft) {
  if (file.direction().isBack || file.options().aliases)
    return;
  ignoreOverlapAttribute(file, draft);
  for (const WrappedCall &call : dependentLaunchCalls())
    if (file.mayMention(call.cuda) && file.rules().findName(call.cuda) != nullptr &&
        !file.facts().isOwnIn(file.index(), call.cuda))
      file.tokens().forEachName(
          [&](const Token &token) { return token.is(call.cuda); },
          [&](const Cursor &at, const Directive *) { dropCall(file, draft, at, call); });
}

} // namespace musaport
