#include "ptx_tree/lowerings.h"

#include "index/stringized_source.h"
#include "support_headers/support_headers.h"

namespace musaport {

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
  auto lowerings =
      ptx::lowerFile(file.syntax(), {hasCudaExtension(file.entry().source()), &roles.asmAliases,
                                     fillings != facts.fillings.end() ? &fillings->second : nullptr,
                                     facts.seenFrom(file.index())});
  const auto strings =
      lowerings.empty() ? std::vector<StringizedSource>() : findStringizedSource(file);
  for (ptx::Lowering &lowering : lowerings) {
    if (!lowering.isLowered())
      continue;
    if (!file.options().lowersPtx)
      lowering.refusal =
          file.options().aliases
              ? "an alias header cannot rewrite it. 'musaport translate' makes it C++"
              : "of --no-lower-ptx. Without that option it becomes C++";
    else if (llvm::any_of(lowering.statement.tokens,
                          [&](const Token &token) { return file.isKept(token.span().begin); }) ||
             llvm::any_of(lowering.sharedVariables, [&](const ptx::SharedVariable &variable) {
               return file.isKept(variable.brace);
             }))
      lowering.refusal = "this text is not edited. Rewrite it in C++ or with Math API calls";
    else if (llvm::any_of(strings, [&](const StringizedSource &source) {
               return source.text.contains(lowering.statement.span().begin);
             }))
      lowering.refusal = "a macro turns it into a string, which cannot use the support headers. "
                         "Move the source to a file and port that";
    else if (llvm::any_of(ptx::cxx::exportedNames(lowering.code),
                          [](const std::string &name) { return headerExporting(name).empty(); }))
      lowering.refusal =
          "this form of it has no lowering. Rewrite it in C++ or with Math API calls";
  }
  ptx::refuseWholeGroups(lowerings);
  return lowerings;
}

} // namespace musaport
