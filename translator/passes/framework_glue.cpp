#include "passes/passes.h"

namespace musaport {
namespace {

bool isTorchHeader(const Token &token) {
  return token.kind() == TokenKind::HeaderName &&
         llvm::any_of(
             std::array{"ATen/cuda/", "ATen/native/cuda/", "c10/cuda/", "THC/", "torch/csrc/cuda/"},
             [&](const char *folder) { return token.text().drop_front().starts_with(folder); });
}

} // namespace

/// The rest of PyTorch's glue has rows in the rule tables. These need the tokens around them.
void checkFrameworkGlue(Planner &planner) {
  if (!planner.mayMention({"is_cuda", "CUDA"}) &&
      llvm::none_of(planner.file().directives, [](const Directive &directive) {
        return isTorchHeader(*Cursor(directive.tokens, 0));
      }))
    return;
  planner.forEachToken([&](const Cursor &at, const Directive *directive) {
    const auto report = [&](const std::string &message) {
      if (!planner.isSettled(at->span()))
        planner.reportHazard(at->span().begin, FindingId::FrameworkApi, at->text(), message);
    };
    if (isTorchHeader(*at) && includedSources(planner, *directive).empty())
      report(cite(at->text().drop_front().drop_back()) +
             " is PyTorch's CUDA back end, and stays. Include torch_musa's counterpart");
    else if (at->is("is_cuda") && at.isMemberAccess() && at[1].is("(") && at[2].is(")"))
      report("'is_cuda()' is false for a tensor on a MUSA card. Use is_privateuseone()");
    else if (at->is("CUDA") &&
             ((at[-1].is("::") && at[-2].isOneOf({"DeviceType", "DispatchKey", "Backend"})) ||
              (at[-1].is(",") && at[-4].text().ends_with("TORCH_LIBRARY_IMPL"))))
      report("this names PyTorch's CUDA back end. torch_musa registers as PrivateUse1");
  });
}

} // namespace musaport
