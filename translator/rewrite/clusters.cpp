// Lowered PTX takes each block for a cluster by itself. In a larger cluster it would give wrong
// results, so such a launch must fail: here where the text shows it, and otherwise when it runs.

#include "rewrite/rewrites.h"
#include "syntax/brackets.h"

namespace musaport {
namespace {

/// `__cluster_dims__(1, 1, 1)` says no more than its absence does.
void dropLoneBlockAttribute(Draft &draft, const Cursor &at) {
  const std::size_t close = findClosing(at.run(), at.index() + 1);
  if (at[1].is("(") && close < at.run().size() &&
      llvm::all_of(
          at.run().slice(at.index() + 2, close - at.index() - 2),
          [](const Token &token) { return token.isOneOf({"1", ","}); }))
    claim(draft, {at->span().begin, at.run()[close].span().end}, "");
}

/// The token after the first argument of the call at the cursor.
Cursor endOfFirstArgument(Cursor at) {
  int depth = 0;
  for (at.advance(2); !at.atEnd() && (depth > 0 || !at->isOneOf({",", ")"})); at.advance())
    depth += bracketStep(*at);
  return at;
}

void checkLaunch(Draft &draft, const Cursor &at) {
  const Cursor end = endOfFirstArgument(at);
  if (!at[1].is("(") || !end->is(",") || at[2].text().ends_with("_IN_LONE_BLOCKS"))
    return;
  draft.edits.insert(at[2].span().begin, at->is("cuLaunchKernelEx")
                                             ? "MUSAPORT_DRIVER_IN_LONE_BLOCKS("
                                             : "MUSAPORT_IN_LONE_BLOCKS(");
  draft.edits.insert(end[-1].span().end, ")");
  draft.needs.push_back({"lone_blocks.h", at->span().begin});
}

/// `clusterDim.x = 2`.
void reportLargerCluster(Draft &draft, const Cursor &at) {
  unsigned blocks = 0;
  if (at.isMemberAccess() && at[1].is(".") && at[3].is("=") && at[5].is(";") &&
      !at[4].text().getAsInteger(0, blocks) && blocks > 1)
    draft.findings.report(at->span().begin, FindingId::UnsupportedApi, Severity::Error, at->text(),
                          "a cluster of several blocks does not port, and its launch fails. MUSA "
                          "is not known to have clusters; exchange data through global memory");
}

} // namespace

void keepClustersToOneBlock(const FileView &file, Draft &draft) {
  static constexpr std::array<llvm::StringRef, 5> names{"__cluster_dims__", "clusterDim",
                                                        "cudaLaunchKernelEx", "cudaLaunchKernelExC",
                                                        "cuLaunchKernelEx"};
  if (!file.mayMention(names))
    return;
  const bool mustCheck = file.facts().ptx.assumesLoneBlocks &&
                         llvm::any_of(file.facts().files, [](const FileSummary &each) {
                           return each.names().mayHave("clusterDim") ||
                                  each.names().mayHave("cudaLaunchAttributeClusterDimension") ||
                                  each.names().mayHave("CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION");
                         });
  file.tokens().forEachName(
      [](const Token &token) { return llvm::is_contained(names, token.text()); },
      [&](const Cursor &at, const Directive *) {
        if (file.isKept(at->span().begin))
          return;
        if (at->is("__cluster_dims__"))
          dropLoneBlockAttribute(draft, at);
        else if (mustCheck && at->is("clusterDim"))
          reportLargerCluster(draft, at);
        else if (mustCheck)
          checkLaunch(draft, at);
      });
}

} // namespace musaport
