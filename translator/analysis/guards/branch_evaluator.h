#pragma once

#include "analysis/guards/symbol_table.h"
#include "preprocess/condition.h"

#include <deque>
#include <optional>

namespace musaport::guards {

/// One pass of mcc.
struct CompilerPass {
  /// Both are 0 in the host pass.
  int musaArch = 0;
  int level = 0;
};

using GuardSet = llvm::DenseSet<const Guard *>;

/// Works out which branches one pass compiles, given the guards that are NVIDIA's only.
class BranchEvaluator {
public:
  BranchEvaluator(SymbolTable &symbols, CompilerPass pass, GuardSet nvidiaOnly)
      : symbols_(symbols), pass_(pass), nvidiaOnly_(std::move(nvidiaOnly)) {}

  /// Whether its conditional chooses it, if the conditional is reached.
  Truth isTaken(const Branch &branch);
  Truth isLive(const Branch &branch);
  /// The branch that the conditional chooses for certain, or null.
  const Branch *choice(const Conditional &conditional);

private:
  class Environment;

  Truth evaluate(const Branch &branch);

  SymbolTable &symbols_;
  CompilerPass pass_;
  GuardSet nvidiaOnly_;
  llvm::DenseMap<const Branch *, Truth> taken_;
  int depth_ = 0;
};

} // namespace musaport::guards
