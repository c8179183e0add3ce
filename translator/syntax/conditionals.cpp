#include "syntax/conditionals.h"

namespace musaport {

Conditionals::Conditionals(llvm::ArrayRef<Directive> directives) {
  std::vector<std::size_t> open;
  for (const Directive &directive : directives) {
    if (directive.opensConditional()) {
      open.push_back(all_.size());
      all_.emplace_back();
    } else if ((directive.startsNextBranch() || directive.name == "endif") && !open.empty()) {
      all_[open.back()].branches.back().body.end = directive.span.begin;
    } else {
      continue;
    }
    if (directive.name == "endif")
      open.pop_back();
    else
      all_[open.back()].branches.push_back({&directive, {directive.span.end, wholeFile.end}});
    changes_.push_back(open.empty() ? Change{directive.span.end}
                                    : Change{directive.span.end, open.back(),
                                             all_[open.back()].branches.size() - 1});
  }
}

Span Conditionals::branchAt(std::size_t offset) const {
  const Change &last = *std::prev(std::ranges::upper_bound(changes_, offset, {}, &Change::offset));
  return last.conditional ? all_[*last.conditional].branches[last.branch].body : wholeFile;
}

std::vector<Span>
Conditionals::branchesWhere(llvm::function_ref<bool(const Directive &)> isChosen) const {
  std::vector<Span> bodies;
  for (const Conditional &conditional : all_)
    for (const Branch &branch : conditional.branches)
      if (isChosen(*branch.opener))
        bodies.push_back(branch.body);
  return sortedApart(std::move(bodies));
}

} // namespace musaport
