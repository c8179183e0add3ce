#include "guards/guard_macro.h"
#include "passes/kept_spans.h"

namespace musaport {
namespace {

bool selectsVendor(const Directive &directive) {
  const auto isVendors = [](const Token &token) {
    // A port has __MUSACC__ and __MUSA_ARCH__ wherever CUDA had their twins.
    return guards::isOtherVendors(token.text()) || token.text().contains("USE_MUSA") ||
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

std::vector<Span> findBranches(const ScannedFile &file, bool (*isChosen)(const Directive &)) {
  std::vector<Span> spans;
  std::vector<const Directive *> open;
  for (const Directive &directive : file.directives) {
    if ((directive.startsNextBranch() || directive.name == "endif") && !open.empty()) {
      if (isChosen(*open.back()))
        spans.push_back({open.back()->span.end, directive.span.begin});
      open.pop_back();
    }
    if (directive.opensConditional() || directive.startsNextBranch())
      open.push_back(&directive);
  }
  return sortedApart(std::move(spans));
}

std::vector<Span> findBackEndChoices(const ScannedFile &file) {
  std::vector<Span> spans = findVendorBranches(file);
  // Where each open conditional starts, and whether it has tested such a macro.
  std::vector<std::pair<std::size_t, bool>> open;
  for (const Directive &directive : file.directives) {
    if (directive.opensConditional())
      open.emplace_back(directive.span.begin, false);
    if (open.empty())
      continue;
    if (directive.opensConditional() || directive.startsNextBranch())
      open.back().second |= llvm::any_of(directive.tokens, [](const Token &token) {
        return token.text().contains("_MUSA") && !token.text().starts_with("__");
      });
    if (directive.name == "endif" && open.back().second)
      spans.push_back({open.back().first, directive.span.begin});
    if (directive.name == "endif")
      open.pop_back();
  }
  return sortedApart(std::move(spans));
}

std::vector<Span> findVendorBranches(const ScannedFile &file) {
  return findBranches(file, selectsVendor);
}

} // namespace musaport
