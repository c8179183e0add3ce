#include "guards/outliner.h"
#include "passes/passes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace musaport {
namespace {

using guards::Family;

FindingId idOf(Family family) {
  return family == Family::Arch ? FindingId::ArchGuard : FindingId::VersionGuard;
}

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
void aliasGuard(Planner &planner, const guards::GuardMacro &macro, std::size_t offset,
                bool isNvidias) {
  if (macro.family == Family::Compiler) {
    if (!isNvidias)
      planner.report(offset, FindingId::VersionGuard, Severity::Warning, macro.cuda,
                     "an alias header does not define '__NVCC__'; test __MUSACC__ too");
    return;
  }
  planner.plan().aliases.names.insert(macro.cuda.str());
  if (isNvidias)
    planner.report(
        offset, idOf(macro.family), Severity::Error, macro.cuda,
        "MUSA must not take the branch that this test of " + cite(macro.cuda) +
            " selects, and an alias header cannot change one test; exclude __MUSACC__ here");
}

} // namespace

bool translateGuard(Planner &planner, const Cursor &at, const Directive *directive) {
  if (planner.direction().isBack)
    return false;
  const guards::GuardMacro *macro = guards::findGuardMacro(*at);
  const Rule *rule = macro != nullptr ? planner.rules().findName(at->text()) : nullptr;
  // A user's row of another kind takes the name over.
  const bool isGuard = rule != nullptr && at->is(macro->cuda) && rule->isGuard();
  const std::size_t offset = at->span().begin;
  if (directive != nullptr && (isGuard || at->isOneOf({"__CUDACC__", "__CUDA__"})) &&
      planner.guards().kept.contains(directive->span.begin)) {
    planner.report(
        offset, idOf(isGuard ? macro->family : Family::Version), Severity::Note, at->text(),
        cite(at->text()) + " stays, and is undefined under mcc, because this conditional "
                           "has its own test for MUSA");
    return true;
  }
  if (!isGuard || (macro->family != Family::Compiler && directive != nullptr &&
                   directive->testsDefinedness(at)))
    return false;
  if (isBeingDefined(at, directive)) {
    planner.report(offset, idOf(macro->family), Severity::Warning, at->text(),
                   "the tree sets " + cite(at->text()) + " itself; under MUSA, its guards follow " +
                       cite(macro->portable) + " instead");
    return true;
  }
  const bool isNvidias =
      findSpan(planner.guards().nvidiaOnly.at(static_cast<std::size_t>(macro->family)), offset) !=
      nullptr;
  if (planner.options().aliases && !planner.isKept(offset))
    aliasGuard(planner, *macro, offset, isNvidias);
  const llvm::StringRef spelling = isNvidias ? macro->nvidiaOnly : macro->portable;
  if (!planner.respell(*at, spelling))
    return true;
  --planner.plan().namesChanged;
  ++planner.plan().guardsChanged;
  if (spelling.starts_with("MUSAPORT_"))
    planner.need("guards.h", offset);
  if (macro->family == Family::Version && directive == nullptr && !isComparedWithLiteral(at))
    planner.report(offset, FindingId::VersionGuard, Severity::Warning, at->text(),
                   cite(at->text()) + " becomes " + cite(spelling) +
                       ", the CUDA version that MUSA stands for. To print the SDK's version, or to "
                       "compare it with the driver's, use MUSART_VERSION");
  return true;
}

void reportGuards(Planner &planner) {
  constexpr std::array<llvm::StringRef, guards::familyCount> names{"__CUDA_ARCH__",
                                                                   "CUDART_VERSION", "__NVCC__"};
  for (const guards::GuardFinding &finding : planner.guards().findings)
    if (!planner.options().aliases || finding.severity != Severity::Note)
      planner.report(finding.offset, idOf(finding.family), finding.severity,
                     names.at(static_cast<std::size_t>(finding.family)), finding.message);
}

std::unique_ptr<guards::Outline> outlineFile(const Planner &planner,
                                             const guards::ShortKeys *asked) {
  const TreeContext &context = planner.context();
  const guards::FlawFinder flaws(context.rules, context.facts.own.defined, findLowerings(planner));
  auto outline = guards::makeOutline(
      context.tree.indexOf(planner.entry()), planner.file(), flaws,
      [&](std::size_t offset) { return planner.isKept(offset); }, asked);
  outline->isHeader = !llvm::is_contained({".cu", ".mu", ".c", ".cc", ".cpp", ".cxx"},
                                          llvm::sys::path::extension(planner.entry().name()));
  return outline;
}

} // namespace musaport
