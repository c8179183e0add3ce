#include "base/finding.h"
#include "rewrite/rewrites.h"

namespace musaport {

void turnOffKernelOverlap(const FileView &file, Draft &draft) {
  constexpr llvm::StringLiteral ofRuntime = "cudaLaunchAttributeProgrammaticStreamSerialization";
  constexpr llvm::StringLiteral ofDriver = "CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION";
  const PtxFacts &facts = file.facts().ptx;
  if (!facts.waitsForEarlierKernels || !facts.tree.lastingOverlap.empty() ||
      !file.options().lowersPtx || !file.mayMention({ofRuntime, ofDriver}))
    return;
  file.tokens().forEachName(
      [&](const Token &token) { return token.is(ofRuntime) || token.is(ofDriver); },
      [&](const Cursor &at, const Directive *) {
        const std::size_t offset = at->span().begin;
        const std::string ignored =
            at->is(ofRuntime) ? "musaLaunchAttributeIgnore" : "MU_LAUNCH_ATTRIBUTE_IGNORE";
        const std::string reason =
            ", since the port leaves out 'griddepcontrol.wait', and so kernels must not overlap";
        if (file.isKept(offset) || !respell(file, draft, *at, ignored)) {
          draft.findings.reportAlways(offset, FindingId::InlinePtx, Severity::Error, at->text(),
                                      "replace " + cite(at->text()) + " with " + cite(ignored) +
                                          reason);
          return;
        }
        draft.findings.report(offset, FindingId::InlinePtx, Severity::Note, at->text(),
                              cite(at->text()) + " becomes " + cite(ignored) + reason);
        draft.findings.mute(at->span());
      });
}

} // namespace musaport
