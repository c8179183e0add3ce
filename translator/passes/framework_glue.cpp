#include "passes/passes.h"

namespace musaport {
namespace {

bool isTorchHeader(const Token &token) {
  return token.kind() == TokenKind::HeaderName && isInTorchCudaFolder(token.text());
}

} // namespace

bool isInTorchCudaFolder(llvm::StringRef path) {
  return llvm::any_of(
      std::array{"ATen/cuda/", "ATen/native/cuda/", "c10/cuda/", "THC/", "torch/csrc/cuda/"},
      [&](llvm::StringRef folder) {
        const llvm::StringRef before = path.split(folder).first;
        return before.size() < path.size() && before.take_back().find_first_of("<\"/") == 0;
      });
}

/// The rest of PyTorch's glue has rows in the rule tables. These need the tokens around them.
void checkFrameworkGlue(Planner &planner) {
  if (!planner.mayMention({"is_cuda", "CUDA"}) &&
      llvm::none_of(planner.file().directives, [](const Directive &directive) {
        return isTorchHeader(*Cursor(directive.tokens, 0));
      }))
    return;
  planner.forEachToken([&](const Cursor &at, const Directive *directive) {
    const auto report = [&](const std::string &message, Severity severity = Severity::Warning) {
      if (!planner.isSettled(at->span()) && planner.rules().findName(at->text()) == nullptr)
        planner.reportHazard(at->span().begin, FindingId::FrameworkApi, at->text(), message,
                             severity);
    };
    const llvm::StringRef path = at->text().trim("<>\"");
    if (isTorchHeader(*at) && includedSources(planner, *directive).empty() &&
        planner.rules().findHeader(path) == nullptr && planner.rules().matchHeader(path) == nullptr)
      report(cite(path) +
                 " is PyTorch's CUDA back end, and stays. Include torch_musa's counterpart",
             planner.severityOfFramework(at->span().begin));
    else if (at->is("is_cuda") && at.isMemberAccess() && at[1].is("(") && at[2].is(")"))
      report("'is_cuda()' is false for a tensor on a MUSA card. Use is_privateuseone()");
    else if (at->is("CUDA") &&
             ((at[-1].is("::") && at[-2].isOneOf({"DeviceType", "DispatchKey", "Backend"})) ||
              (at[-1].is(",") && at[-4].text().ends_with("TORCH_LIBRARY_IMPL"))))
      report("this names PyTorch's CUDA back end. torch_musa registers as PrivateUse1");
  });
}

} // namespace musaport
