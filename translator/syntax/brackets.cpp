#include "syntax/brackets.h"

#include <numeric>

namespace musaport {

Brackets::Brackets(llvm::ArrayRef<Token> code) : closing_(code.size()) {
  std::iota(closing_.begin(), closing_.end(), 0U);
  std::vector<std::uint32_t> open;
  const auto closeInnermost = [&](std::size_t index) {
    closing_[open.back()] = static_cast<std::uint32_t>(index);
    open.pop_back();
  };
  const auto isInParentheses = [&] { return !open.empty() && !code[open.back()].is("{"); };
  for (std::uint32_t index = 0; index < code.size(); ++index) {
    if (bracketStep(code[index]) > 0) {
      open.push_back(index);
    } else if (code[index].is("}")) {
      while (isInParentheses())
        closeInnermost(index);
      if (!open.empty())
        closeInnermost(index);
    } else if (bracketStep(code[index]) < 0 && isInParentheses()) {
      closeInnermost(index);
    }
  }
  while (!open.empty())
    closeInnermost(code.size());
}

std::size_t findClosing(llvm::ArrayRef<Token> run, std::size_t open) {
  int depth = 0;
  for (std::size_t i = open; i < run.size(); ++i) {
    depth += bracketStep(run[i]);
    if (depth <= 0)
      return i;
  }
  return run.size();
}

} // namespace musaport
