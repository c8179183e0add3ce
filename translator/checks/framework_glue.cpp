#include "checks/checks.h"
#include "rules/questions.h"

namespace musaport {
namespace {

bool isTorchHeader(const Token &token, const RuleSet &rules) {
  return token.kind() == TokenKind::HeaderName && isInFrameworkFolder(rules, token.text());
}

} // namespace

/// The rest of PyTorch's glue has rows in the rule tables. These need the tokens around them.
void checkFrameworkGlue(const FileView &file, FindingSink &findings) {
  if (!file.mayMention({"is_cuda", "CUDA"}) &&
      llvm::none_of(file.tokens().directives, [&](const Directive &directive) {
        return isTorchHeader(*Cursor(directive.tokens, 0), file.rules());
      }))
    return;
  file.tokens().forEachToken([&](const Cursor &at, const Directive *directive) {
    const auto report = [&](const std::string &message, Severity severity = Severity::Warning) {
      if (!findings.isMuted(at->span()) && file.rules().findName(at->text()) == nullptr)
        findings.reportHazard(at->span().begin, FindingId::FrameworkApi, at->text(), message,
                              severity);
    };
    const llvm::StringRef path = at->text().trim("<>\"");
    if (isTorchHeader(*at, file.rules()) && file.sourcesIncludedBy(*directive).empty() &&
        file.rules().findHeader(path) == nullptr && file.rules().matchHeader(path) == nullptr)
      report(cite(path) +
                 " is PyTorch's CUDA back end, and stays. Include torch_musa's counterpart",
             findings.severityOfFramework(at->span().begin));
    else if (at->is("is_cuda") && at.isMemberAccess() && at[1].is("(") && at[2].is(")"))
      report("'is_cuda()' is false for a tensor on a MUSA card. Use is_privateuseone()");
    else if (at->is("CUDA") &&
             ((at[-1].is("::") && at[-2].isOneOf({"DeviceType", "DispatchKey", "Backend"})) ||
              (at[-1].is(",") && at[-4].text().ends_with("TORCH_LIBRARY_IMPL"))))
      report("this names PyTorch's CUDA back end. torch_musa registers as PrivateUse1");
  });
}

} // namespace musaport
