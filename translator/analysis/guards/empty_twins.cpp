#include "analysis/guards/empty_twins.h"

#include "base/finding.h"

#include "llvm/ADT/DenseSet.h"

namespace musaport::guards {
namespace {

bool isNvidiasWork(const Region *region) {
  return !region->flaw.isWait &&
         (region->flaw.harm == Harm::Emulated || region->flaw.harm == Harm::Blocked);
}

} // namespace

void markEmptyTwins(Outline &outline) {
  // A helper may be empty because newer cards need no workaround. So its twin counts only in a
  // branch with NVIDIA's instructions, and a kernel's always does.
  llvm::DenseSet<std::pair<const Conditional *, llvm::StringRef>> working;
  llvm::DenseSet<std::tuple<const Branch *, llvm::StringRef>> overloads;
  for (const Branch &branch : outline.branches) {
    const bool isNvidias = llvm::any_of(branch.regions, isNvidiasWork);
    for (const Definition *function : branch.definitions)
      if (branch.conditional != nullptr && function->hasWork && (function->isKernel || isNvidias)) {
        working.insert({branch.conditional, function->name});
        overloads.insert({&branch, function->name});
      }
  }
  for (Region &region : outline.regions)
    if (const Definition *function = region.owner;
        function != nullptr && function->kind == Definition::Kind::Function && !function->hasWork &&
        function->branch == region.branch && region.flaw.harm < Harm::Trap &&
        working.contains({region.branch->conditional, function->name}) &&
        !overloads.contains({region.branch, function->name}))
      region.flaw = {Harm::Trap, "an empty " + cite(function->name)};
}

} // namespace musaport::guards
