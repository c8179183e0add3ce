#pragma once

#include "analysis/guards/branch_evaluator.h"

namespace musaport::guards {

/// A flaw, and the name through which the code meets it if it is not its own.
struct Verdict {
  Harm harm = Harm::None;
  const Flaw *flaw = nullptr;
  const Definition *through = nullptr;
};

/// What one pass of mcc makes of the code, given the guards that are NVIDIA's only.
class Verdicts {
public:
  /// `baseline` is the same pass with no such guard.
  Verdicts(SymbolTable &symbols, CompilerPass pass, Selection nvidiaOnly, BranchEvaluator &baseline)
      : branches_(symbols, pass, std::move(nvidiaOnly)), baseline_(baseline) {}

  [[nodiscard]] BranchEvaluator &branches() { return branches_; }
  [[nodiscard]] BranchEvaluator &baseline() const { return baseline_; }

  /// The worst that it holds or calls. None if it is not compiled.
  Verdict of(const Region &region);
  /// The same, supposing that it is compiled.
  Verdict ifCompiled(const Region &region);
  /// The worst of what is compiled in it, nested branches included.
  Verdict of(const Branch &branch);
  /// The same, supposing that its own code is compiled.
  Verdict ifCompiled(const Branch &branch);

private:
  Verdict of(const Symbol &symbol);
  Verdict of(const Definition &definition);

  BranchEvaluator branches_;
  BranchEvaluator &baseline_;
  llvm::DenseMap<const Symbol *, Verdict> bySymbol_;
  int depth_ = 0;
};

} // namespace musaport::guards
