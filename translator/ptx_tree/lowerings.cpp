#include "ptx_tree/lowerings.h"

#include "index/stringized_source.h"
#include "support_headers/support_headers.h"

namespace musaport {
namespace {

/// Why a statement's text must not change, whatever it holds. Empty if it may.
std::string whyUntouched(const SourceFile &file, const ptx::Lowering &lowering,
                         llvm::ArrayRef<StringizedSource> strings) {
  if (!file.options().lowersPtx)
    return file.options().aliases
               ? "an alias header cannot rewrite it. 'musaport translate' makes it C++"
               : "of --no-lower-ptx. Without that option it becomes C++";
  if (llvm::any_of(lowering.statement.tokens,
                   [&](const Token &token) { return file.isKept(token.span().begin); }) ||
      llvm::any_of(lowering.sharedVariables, [&](const ptx::SharedVariable &variable) {
        return file.isKept(variable.brace);
      }))
    return "this text is not edited. Rewrite it in C++ or with Math API calls";
  if (llvm::any_of(strings, [&](const StringizedSource &source) {
        return source.text.contains(lowering.statement.span().begin);
      }))
    return "a macro turns it into a string, which cannot use the support headers. Move the source "
           "to a file and port that";
  return {};
}

/// A statement outside any function cannot trap, and one without its end cannot be set aside.
void turnIntoTrap(const SourceFile &file, ptx::Lowering &lowering) {
  int depth = 0;
  for (const Directive &directive : ptx::directivesWithin(lowering.statement, file.tokens())) {
    if (depth == 0 && (directive.startsNextBranch() || directive.name == "endif"))
      return;
    depth += static_cast<int>(directive.opensConditional()) -
             static_cast<int>(directive.name == "endif");
  }
  if (depth != 0 || !lowering.statement.tokens.back().is(")") ||
      (lowering.macro == nullptr &&
       file.syntax().functionAt(lowering.statement.span().begin) == nullptr))
    return;
  using ptx::cxx::literal;
  std::string name = lowering.instruction;
  std::erase_if(name, [](char c) { return c == '"' || c == '\\'; });
  lowering.code = {{ptx::cxx::Evaluation{ptx::cxx::call(
      "trap_unported", {literal('"' + name + '"'), literal("__FILE__"), literal("__LINE__")})}}};
  lowering.functions.clear();
  lowering.remarks.clear();
  lowering.sharedVariables.clear();
  lowering.isTrapped = lowering.keepsAsmOnNvidia = true;
}

} // namespace

bool mayHaveAsm(const MacroRoles &roles, const FileSummary &file) {
  const auto isMentioned = [&](llvm::StringRef name) { return file.names().mayHave(name); };
  return isMentioned("asm") || isMentioned("__asm") || isMentioned("__asm__") ||
         llvm::any_of(roles.asmAliases.keys(), isMentioned);
}

std::vector<ptx::Lowering> findLowerings(const SourceFile &file) {
  const MacroRoles &roles = file.survey().macroRoles;
  if (!mayHaveAsm(roles, file.summary()))
    return {};
  const PtxFacts &facts = file.survey().ptx;
  const auto fillings = facts.fillings.find(file.index());
  auto lowerings = ptx::lowerFile(
      file.syntax(),
      {hasCudaExtension(file.entry().source()) || file.entry().cutlass == CutlassPart::Ported,
       &roles.asmAliases, fillings != facts.fillings.end() ? &fillings->second : nullptr,
       facts.seenFrom(file.index()), [&](llvm::StringRef name) {
         return file.survey().macroNames.contains(NameSet::hashOf(name));
       }});
  const auto strings =
      lowerings.empty() ? std::vector<StringizedSource>() : findStringizedSource(file);
  const bool traps = file.options().trapsUnported || file.entry().cutlass == CutlassPart::Ported;
  std::set<std::size_t> untouchedGroups;
  for (ptx::Lowering &lowering : lowerings) {
    if (std::string why = whyUntouched(file, lowering, strings); !why.empty()) {
      untouchedGroups.insert(lowering.group);
      lowering.refusal = lowering.isLowered() ? std::move(why) : lowering.refusal;
    } else if (lowering.isLowered() &&
               llvm::any_of(lowering.neededNames(), [](const std::string &name) {
                 return headerExporting(name).empty();
               })) {
      lowering.refusal =
          "this form of it has no lowering. Rewrite it in C++ or with Math API calls";
    }
  }
  ptx::refuseWholeGroups(lowerings);
  for (ptx::Lowering &lowering : lowerings)
    if (traps && !lowering.isLowered() && !untouchedGroups.contains(lowering.group))
      turnIntoTrap(file, lowering);
  return lowerings;
}

} // namespace musaport
