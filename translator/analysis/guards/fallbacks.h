#pragma once

#include "analysis/guards/verdicts.h"

namespace musaport::guards {

/// Tells where the author of guarded code has written a real fallback: another branch that MUSA
/// could get, and that does the work without a trap or an emulation.
class Fallbacks {
public:
  explicit Fallbacks(SymbolTable &symbols)
      : symbols_(symbols), baseline_(symbols, devicePasses.back(), {}),
        verdicts_(symbols, devicePasses.back(), {}, baseline_) {}

  /// Whether a guard's conditional around the region has one.
  bool existFor(const Region &region);

private:
  std::vector<const Branch *> findIn(const Conditional &conditional);

  SymbolTable &symbols_;
  BranchEvaluator baseline_;
  Verdicts verdicts_;
  llvm::DenseMap<const Conditional *, std::vector<const Branch *>> byConditional_;
};

} // namespace musaport::guards
