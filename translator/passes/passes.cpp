#include "passes/passes.h"

namespace musaport {

FilePlan planFile(const TreeContext &context, const Entry &entry, const SourceText &source) {
  if (source.isBinary())
    return {.findings = {{FindingId::Encoding,
                          Severity::Warning,
                          {},
                          "",
                          "this is not a text file, so its bytes stay as they are"}}};
  Planner planner(context, entry, source);
  keepTemplatePlaceholders(planner);
  translatePhrases(planner);
  if (context.rules.direction().isBack) {
    for (const auto pass : {translateGuardsBack, translateNames, translateIncludes, checkEncoding})
      pass(planner);
  } else {
    for (const auto pass :
         {translateNames, translateIncludes, translateInlinePtx, includeSupport, reportGuards,
          reportSemantics, checkEncoding, checkWarpSize, checkCapabilityTests, checkNumberFormats,
          checkWmmaShapes, checkSharedMemory, checkStrings, checkStringizedSource, checkHiddenPtx,
          checkScales, checkBarriers, checkLaunches, checkFrameworkGlue})
      pass(planner);
  }
  if (context.options.assesses)
    noteReach(planner);
  return std::move(planner).finish();
}

} // namespace musaport
