// What the way back needs beyond reversed rules. docs/way-back.md describes it.

#include "rewrite/rewrites.h"
#include "rewrite/support_includes.h"
#include "rules/card_queries.h"
#include "rules/guard_macros.h"
#include "support_headers/support_headers.h"

namespace musaport {
namespace {

/// The directives of the conditionals that test for CUDA too, and so are written for both.
std::set<const Directive *> findTestsForBoth(const Conditionals &conditionals) {
  const auto testsCuda = [](const Conditionals::Branch &branch) {
    return llvm::any_of(branch.opener->tokens, [](const Token &token) {
      return token.isOneOf({"__CUDACC__", "__CUDA__", "__CUDA_ARCH__", "__NVCC__", "CUDART_VERSION",
                            "CUDA_VERSION"});
    });
  };
  std::set<const Directive *> found;
  for (const Conditionals::Conditional &conditional : conditionals.all())
    if (llvm::any_of(conditional.branches, testsCuda))
      for (const Conditionals::Branch &branch : conditional.branches)
        found.insert(branch.opener);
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

void translateValue(Version sdk, Draft &draft, const Cursor &at, const Rule &rule) {
  const bool isArch = rule.kind == RuleKind::Arch;
  const auto warn = [&](const std::string &message) {
    draft.findings.report(at->span().begin, isArch ? FindingId::ArchGuard : FindingId::VersionGuard,
                          Severity::Warning, at->text(), cite(at->text()) + message);
  };
  const bool hasValue = at->isOneOf({"__MUSA_ARCH__", "MUSART_VERSION", "MUSA_VERSION"}) ||
                        at->text().starts_with("__MUSACC_VER_");
  if (!hasValue) {
    claim(draft, at->span(), at->text().str());
    warn(" stays, and reads 0 in #if; " + cite(rule.musa) +
         " has other numbers, so decide by hand");
  } else if (isArch && isComparedWithNvidiaNumber(at)) {
    warn(" is compared with an NVIDIA number, so it becomes " + cite(rule.musa) +
         ", and the test can change its result");
    claim(draft, at->span(), rule.musa.str());
  } else {
    // As the shim has it: mp_31's warp is like NVIDIA's.
    const std::string number =
        std::to_string(isArch ? defaultTarget.arch : sdk.valueOf(at->text()));
    warn(" has other numbers than " + cite(rule.musa) + ", so it now reads " + number +
         ", as for mp_31 with SDK " + sdk.shortText());
    const std::string present =
        isArch || at->text().starts_with("MUSA") ? rule.musa.str() : "__CUDACC_VER_MAJOR__";
    claim(draft, at->span(), "(" + present + " ? " + number + " : 0)");
  }
}

void removeCardHeaders(const FileView &file, Draft &draft) {
  const SourceText &source = file.source();
  for (const Directive &directive : file.tokens().directives)
    for (const llvm::StringRef header : cardHeaders)
      if (directive.isInclude() && !file.isKept(directive.span.begin) &&
          Cursor(directive.tokens, 0)
              ->text()
              .ends_with((supportFolderName + "/" + header + "\"").str()))
        claim(draft, source.lineAt(directive.span.begin), "");
  if (file.entry().kind == EntryKind::Native || !source.view().contains("From musaport"))
    return;
  const CardChoice cards = CardChoice::readFrom(source.view()).value_or(CardChoice());
  // The others come with guards.h, and so go first.
  for (const llvm::StringRef header : cardHeaders) {
    const std::string inlined = inlinedSupport({header.str()}, {}, cards, source.lineEndAt(0));
    if (const std::size_t at = source.view().find(inlined); at != llvm::StringRef::npos)
      claim(draft, {at, at + inlined.size()}, "");
  }
}

/// CUDA has what the polyfills and the emulated libcu++ supply. A file that holds their definitions
/// keeps using those.
void useCudasOwnFunctions(const FileView &file, Draft &draft) {
  const SourceText &source = file.source();
  if (source.view().contains("From musaport") ||
      (!source.view().contains(supportFolderName) && !source.view().contains("MUSAPORT_")))
    return;
  llvm::StringMap<llvm::StringRef> originals{{emulatedLibcudacxx, "cuda"}};
  for (const PropertyKind kind : polyfillKinds)
    for (const Property *polyfill : file.rules().properties(kind))
      if (polyfill->value.starts_with_insensitive("musaport_"))
        originals[polyfill->value] = polyfill->name;
  file.tokens().forEachName([&](const Token &token) { return originals.contains(token.text()); },
                            [&](const Cursor &at, const Directive *) {
                              respell(file, draft, *at, originals[at->text()]);
                            });
  for (const Directive &directive : file.tokens().directives)
    if (suppliesWhatCudaHas(supportHeaderIn(directive)) && !file.isKept(directive.span.begin))
      claim(draft, source.lineAt(directive.span.begin), "");
}

/// `MUSAPORT_IN_LONE_BLOCKS(&launch)` was `&launch`.
void unwrapArgument(Draft &draft, const Cursor &at) {
  const Cursor close(at.run(), findClosing(at.run(), at.index() + 1));
  if (!at[1].is("(") || close.atEnd())
    return;
  claim(draft, {at->span().begin, at[1].span().end}, "");
  claim(draft, close->span(), "");
}

/// `MUSAPORT_CARD(p)->major` was `p->major`.
void unwrapObject(Draft &draft, const Cursor &at) {
  const Cursor close(at.run(), findClosing(at.run(), at.index() + 1));
  if (!at[1].is("(") || !close[1].isOneOf({".", "->"}))
    return;
  unwrapArgument(draft, at);
  ++draft.changes.guards;
}

/// `MUSAPORT_ENTRY_POINT(lookup, name, ...)` was `lookup(name, ...)`.
void unwrapLookup(Draft &draft, const Cursor &at) {
  if (!at[1].is("(") || !at[3].is(","))
    return;
  const bool hasAddedSpace = at[4].span().begin == at[3].span().end + 1;
  claim(draft, {at->span().begin, at[1].span().end}, "");
  claim(draft, {at[3].span().begin, (hasAddedSpace ? at[4].span().begin : at[3].span().end)}, "(");
}

} // namespace

void translateGuardsBack(const FileView &file, Draft &draft) {
  const std::set<const Directive *> forBoth = findTestsForBoth(file.syntax().conditionals());
  removeCardHeaders(file, draft);
  useCudasOwnFunctions(file, draft);
  file.tokens().forEachToken([&](const Cursor &at, const Directive *directive) {
    if (at->text().starts_with("musaport_") && !file.isKept(at->span().begin) &&
        !unwrapped(at->text()).empty())
      claim(draft, at->span(), unwrapped(at->text()).str());
    if (!at->text().contains("MU") && !at->text().starts_with("MCCL"))
      return;
    const Rule *rule = file.rules().findName(at->text());
    if (file.isKept(at->span().begin))
      return;
    if (at->isOneOf({deviceCardMacro, kernelCardMacro})) {
      unwrapObject(draft, at);
    } else if (at->isOneOf({"MUSAPORT_IN_LONE_BLOCKS", "MUSAPORT_DRIVER_IN_LONE_BLOCKS"})) {
      unwrapArgument(draft, at);
    } else if (at->is("MUSAPORT_ENTRY_POINT")) {
      unwrapLookup(draft, at);
    } else if (const GuardMacro *macro = findGuardMacro(at->text())) {
      claim(draft, at->span(), macro->cuda.str());
      ++draft.changes.guards;
    } else if (rule != nullptr && forBoth.contains(directive) &&
               (rule->isGuard() || at->text().starts_with("__"))) {
      draft.findings.report(at->span().begin, FindingId::ArchGuard, Severity::Note, at->text(),
                            cite(at->text()) +
                                " stays, because this conditional has its own test for CUDA");
      claim(draft, at->span(), at->text().str());
    } else if (rule != nullptr && rule->isGuard() &&
               (directive == nullptr || !directive->testsDefinedness(at))) {
      translateValue(file.rules().sdk(), draft, at, *rule);
    }
  });
}

} // namespace musaport
