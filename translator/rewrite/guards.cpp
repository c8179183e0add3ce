#include "rewrite/rewrites.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace musaport {
namespace {

bool isComparedWithLiteral(const Cursor &at) {
  const auto compares = [](const Token &op, const Token &other) {
    return op.isOneOf({"<", ">", "<=", ">=", "==", "!="}) && !other.text().empty() &&
           llvm::isDigit(other.text().front());
  };
  return compares(at[1], at[2]) || compares(at[-1], at[-2]);
}

/// `#define CUDA_VERSION 3020` and `#undef __CUDA_ARCH__` name the macro, and read no value.
bool isBeingDefined(const Cursor &at, const Directive *directive) {
  return directive != nullptr && at.index() == 0 &&
         (directive->name == "define" || directive->name == "undef");
}

/// A header can give a macro only one value, for every test of it.
void aliasGuard(Draft &draft, const GuardMacro &macro, std::size_t offset, bool isNvidias) {
  if (macro.family == GuardFamily::Compiler) {
    if (!isNvidias)
      draft.findings.report(offset, FindingId::VersionGuard, Severity::Warning, macro.cuda,
                            "an alias header does not define '__NVCC__'; test __MUSACC__ too");
    return;
  }
  draft.aliases.names.insert(macro.cuda.str());
  if (isNvidias)
    draft.findings.report(
        offset, findingIdOf(macro.family), Severity::Error, macro.cuda,
        "MUSA must not take the branch that this test of " + cite(macro.cuda) +
            " selects, and an alias header cannot change one test; exclude __MUSACC__ here");
}

} // namespace

bool translateGuard(const FileView &file, Draft &draft, const Cursor &at,
                    const Directive *directive) {
  if (file.direction().isBack)
    return false;
  const GuardMacro *macro = findGuardMacro(*at);
  const Rule *rule = macro != nullptr ? file.rules().findName(at->text()) : nullptr;
  // A user's row of another kind takes the name over.
  const bool isGuard = rule != nullptr && at->is(macro->cuda) && rule->isGuard();
  const std::size_t offset = at->span().begin;
  if (directive != nullptr && (isGuard || at->isOneOf({"__CUDACC__", "__CUDA__"})) &&
      file.guards().kept.contains(directive->span.begin)) {
    draft.findings.report(offset, findingIdOf(isGuard ? macro->family : GuardFamily::Version),
                          Severity::Note, at->text(),
                          cite(at->text()) +
                              " stays, and is undefined under mcc, because this conditional "
                              "has its own test for MUSA");
    return true;
  }
  if (!isGuard || (macro->hasTwin() && directive != nullptr && directive->testsDefinedness(at)))
    return false;
  if (isBeingDefined(at, directive)) {
    draft.findings.report(offset, findingIdOf(macro->family), Severity::Warning, at->text(),
                          "the tree sets " + cite(at->text()) +
                              " itself; under MUSA, its guards follow " + cite(macro->portable) +
                              " instead");
    return true;
  }
  const bool isNvidias =
      findSpan(file.guards().nvidiaOnly.at(static_cast<std::size_t>(macro->family)), offset) !=
      nullptr;
  if (file.options().aliases && !file.isKept(offset))
    aliasGuard(draft, *macro, offset, isNvidias);
  const llvm::StringRef spelling = isNvidias ? macro->nvidiaOnly : macro->portable;
  if (spelling.empty() || !respell(file, draft, *at, spelling))
    return true;
  --draft.changes.names;
  ++draft.changes.guards;
  draft.changes.rewrites.emplace(rewrites::guards);
  if (spelling.starts_with("MUSAPORT_"))
    draft.needs.push_back({"guards.h", offset});
  if (macro->family == GuardFamily::Version && directive == nullptr && !isComparedWithLiteral(at))
    draft.findings.report(
        offset, FindingId::VersionGuard, Severity::Warning, at->text(),
        cite(at->text()) + " becomes " + cite(spelling) +
            ", the CUDA version that MUSA stands for. To print the SDK's version, or to "
            "compare it with the driver's, use MUSART_VERSION");
  return true;
}

} // namespace musaport
