// What the way back needs beyond reversed rules. docs/way-back.md describes it.

#include "guards/guard_macro.h"
#include "passes/passes.h"
#include "passes/support_headers.h"

namespace musaport {
namespace {

/// The directives of the conditionals that test for CUDA too, and so are written for both.
std::set<const Directive *> findChainsForBoth(const ScannedFile &file) {
  std::set<const Directive *> found;
  std::vector<std::vector<const Directive *>> open;
  const auto testsCuda = [](const Directive *directive) {
    return llvm::any_of(directive->tokens, [](const Token &token) {
      return token.isOneOf({"__CUDACC__", "__CUDA__", "__CUDA_ARCH__", "__NVCC__", "CUDART_VERSION",
                            "CUDA_VERSION"});
    });
  };
  for (const Directive &directive : file.directives) {
    if (directive.opensConditional())
      open.emplace_back();
    if (open.empty())
      continue;
    if (directive.opensConditional() || directive.startsNextBranch()) {
      open.back().push_back(&directive);
    } else if (directive.name == "endif") {
      if (llvm::any_of(open.back(), testsCuda))
        found.insert(open.back().begin(), open.back().end());
      open.pop_back();
    }
  }
  return found;
}

/// musify-text renames the macro and keeps CUDA's number, which no MUSA card has.
bool isComparedWithNvidiaNumber(const Cursor &at) {
  return llvm::any_of(std::array{1, -1}, [&](std::ptrdiff_t side) {
    unsigned number = 0;
    return at[side].isOneOf({"<", ">", "<=", ">=", "==", "!="}) &&
           !at[2 * side].text().getAsInteger(10, number) && number >= 350;
  });
}

void translateValue(Planner &planner, const Cursor &at, const Rule &rule) {
  const bool isArch = rule.kind == RuleKind::Arch;
  const auto warn = [&](const std::string &message) {
    planner.report(at->span().begin, isArch ? FindingId::ArchGuard : FindingId::VersionGuard,
                   Severity::Warning, at->text(), cite(at->text()) + message);
  };
  // The values that the shim has: mp_31's warp is like NVIDIA's.
  const std::map<llvm::StringRef, int> values{
      {"__MUSA_ARCH__", 310},      {"MUSART_VERSION", 50200},   {"MUSA_VERSION", 50200},
      {"__MUSACC_VER_MAJOR__", 5}, {"__MUSACC_VER_MINOR__", 2}, {"__MUSACC_VER_BUILD__", 0}};
  const auto value = values.find(at->text());
  if (value == values.end()) {
    planner.settle({at->span(), at->text().str()});
    warn(" stays, and reads 0 in #if; " + cite(rule.musa) +
         " has other numbers, so decide by hand");
  } else if (isArch && isComparedWithNvidiaNumber(at)) {
    warn(" is compared with an NVIDIA number, so it becomes " + cite(rule.musa) +
         ", and the test can change its result");
    planner.settle({at->span(), rule.musa.str()});
  } else {
    const std::string number = std::to_string(value->second);
    warn(" has other numbers than " + cite(rule.musa) + ", so it now reads " + number +
         ", as for mp_31 with SDK 5.2");
    const std::string present =
        isArch || at->text().starts_with("MUSA") ? rule.musa.str() : "__CUDACC_VER_MAJOR__";
    planner.settle({at->span(), "(" + present + " ? " + number + " : 0)"});
  }
}

void removeGuardsHeader(Planner &planner) {
  const SourceText &source = planner.source();
  for (const Directive &directive : planner.file().directives)
    if (directive.isInclude() && !planner.isKept(directive.span.begin) &&
        Cursor(directive.tokens, 0)->text().ends_with("musaport_support/guards.h\""))
      planner.settle({source.lineAt(directive.span.begin)});
  if (planner.entry().kind == EntryKind::Native)
    return;
  const std::string inlined = inlinedSupport({"guards.h"}, source.lineEndAt(0));
  if (const std::size_t at = source.view().find(inlined); at != llvm::StringRef::npos)
    planner.edit({{at, at + inlined.size()}});
}

} // namespace

void translateGuardsBack(Planner &planner) {
  const std::set<const Directive *> forBoth = findChainsForBoth(planner.file());
  removeGuardsHeader(planner);
  planner.forEachToken([&](const Cursor &at, const Directive *directive) {
    if (!at->text().contains("MU") && !at->text().starts_with("MCCL"))
      return;
    const Rule *rule = planner.rules().findName(at->text());
    if (planner.isKept(at->span().begin))
      return;
    if (const guards::GuardMacro *macro = guards::findGuardMacro(at->text())) {
      planner.settle({at->span(), macro->cuda.str()});
      ++planner.plan().guardsChanged;
    } else if (rule != nullptr && forBoth.contains(directive) &&
               (rule->isGuard() || at->text().starts_with("__"))) {
      planner.report(at->span().begin, FindingId::ArchGuard, Severity::Note, at->text(),
                     cite(at->text()) +
                         " stays, because this conditional has its own test for CUDA");
      planner.settle({at->span(), at->text().str()});
    } else if (rule != nullptr && rule->isGuard() &&
               (directive == nullptr || !directive->testsDefinedness(at))) {
      translateValue(planner, at, *rule);
    }
  });
}

} // namespace musaport
