#include "ptx_tree/wmma_use.h"
#include "rewrite/rewrites.h"

namespace musaport {

void emulateWmma(const FileView &file, Draft &draft) {
  if (!file.emulatesWmma())
    return;
  for (const Directive &directive :
       llvm::make_filter_range(file.tokens().directives, includesWmma)) {
    if (!file.sourcesIncludedBy(directive).empty())
      continue;
    const Span span{directive.span.begin, directive.tokens[0].span().end};
    claim(draft, span, "/* musaport_support/wmma.h stands in for mma.h */");
    draft.needs.push_back({"wmma.h", span.begin});
    draft.changes.rewrites.emplace(rewrites::emulatedWmma);
  }
  const Target &target = file.options().target;
  llvm::StringSet<> reported;
  for (const WmmaFragment &fragment : findWmmaFragments(file))
    if (!file.isOffDevice(fragment.offset) && reported.insert(fragment.shape).second)
      draft.findings.report(
          fragment.offset, FindingId::Emulated, Severity::Warning, fragment.shape,
          "the wmma shape " + fragment.shape +
              " is emulated with shuffles and plain arithmetic, far more slowly than on a tensor "
              "core, since " +
              target.name.str() + " is not known to have " +
              (needsEmulation(fragment, target) ? "it"
               : fragment.isShapeKnown          ? "another shape that is compiled with it"
                                                : "one of the shapes in this unit") +
              ". Float sums can differ in their last bits");
}

} // namespace musaport
