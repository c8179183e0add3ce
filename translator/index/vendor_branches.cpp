#include "index/vendor_branches.h"

#include "rules/questions.h"

#include "llvm/ADT/STLExtras.h"

namespace musaport {
namespace {

bool selectsVendor(const Directive &directive, const RuleSet &rules) {
  const auto isVendors = [&](const Token &token) {
    // A port has __MUSACC__ and __MUSA_ARCH__ wherever CUDA had their twins.
    return isOtherVendorsMacro(rules, token.text()) || token.text().contains("USE_MUSA") ||
           token.text().contains("WITH_MUSA");
  };
  if (directive.tokens.empty() || directive.name.ends_with("ndef"))
    return false;
  return (directive.tokens.size() == 1 && directive.tokens[0].is("0")) ||
         llvm::all_of(directive.tokens, [&](const Token &token) {
           return isVendors(token) || token.isOneOf({"defined", "(", ")", "||", "&&"});
         });
}

} // namespace

std::vector<Span> findVendorBranches(const Conditionals &conditionals, const RuleSet &rules) {
  return conditionals.branchesWhere(
      [&](const Directive &opener) { return selectsVendor(opener, rules); });
}

std::vector<Span> findBackEndChoices(const Conditionals &conditionals, const RuleSet &rules) {
  const auto testsProjectsMusaMacro = [](const Conditionals::Branch &branch) {
    return llvm::any_of(branch.opener->tokens, [](const Token &token) {
      return token.text().contains("_MUSA") && !token.text().starts_with("__");
    });
  };
  std::vector<Span> spans = findVendorBranches(conditionals, rules);
  for (const Conditionals::Conditional &conditional : conditionals.all())
    if (llvm::any_of(conditional.branches, testsProjectsMusaMacro))
      spans.push_back(conditional.span());
  return sortedApart(std::move(spans));
}

} // namespace musaport
