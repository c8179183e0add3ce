#pragma once

#include "analysis/guards/verdicts.h"

#include <map>

namespace musaport::guards {

/// Tells where the author of guarded code has written a real fallback: another branch that MUSA
/// could get, and that does the work without a trap or an emulation.
class Fallbacks {
public:
  explicit Fallbacks(SymbolTable &symbols)
      : symbols_(symbols), baseline_(symbols, devicePasses.back(), {}),
        verdicts_(symbols, devicePasses.back(), {}, baseline_) {}

  /// Whether giving MUSA the region takes a fallback from it: one in a conditional around the
  /// region, or in another that the same guard decides. A project with one macro for tensor cores
  /// often traps in its helpers and has the fallback in their callers, and its host code counts on
  /// that fallback.
  bool existFor(const Region &region);

private:
  struct Found {
    std::vector<const Branch *> branches;
    /// Whether MUSA may get one of them once all the conditional's guards read 0.
    bool isLastResort = false;
  };

  const Found &findIn(const Conditional &conditional);
  bool isDecidedBy(const Guard &guard);

  SymbolTable &symbols_;
  BranchEvaluator baseline_;
  Verdicts verdicts_;
  std::map<const Conditional *, Found> byConditional_;
  llvm::DenseMap<const Guard *, bool> byGuard_;
};

} // namespace musaport::guards
