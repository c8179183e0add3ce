#pragma once

#include "analysis/guards/selection.h"
#include "analysis/guards/symbol_table.h"
#include "preprocess/condition.h"

namespace musaport::guards {

/// One pass of mcc.
struct CompilerPass {
  /// Both are 0 in the host pass.
  int musaArch = 0;
  int level = 0;
};

/// The device passes that the choice weighs. mp_32 has mp_31's level, and adds nothing.
constexpr std::array<CompilerPass, 3> devicePasses{{{targets[0].arch, targets[0].level},
                                                    {targets[1].arch, targets[1].level},
                                                    {targets[2].arch, targets[2].level}}};
/// A device pass below every real card's. A guard that is true even here only tells the device from
/// the host.
constexpr CompilerPass lowestPass{targets[0].arch, 100};

/// Works out which branches one pass compiles, given the guards that are NVIDIA's only.
class BranchEvaluator {
public:
  BranchEvaluator(SymbolTable &symbols, CompilerPass pass, Selection nvidiaOnly)
      : symbols_(symbols), pass_(pass), nvidiaOnly_(std::move(nvidiaOnly)) {}

  /// The value of its own condition, whatever the branches before it do.
  Truth evaluate(const Branch &branch);
  /// Whether its conditional chooses it, if the conditional is reached.
  Truth isTaken(const Branch &branch);
  Truth isLive(const Branch &branch);
  /// The branch that the conditional chooses for certain, or null.
  const Branch *choice(const Conditional &conditional);

private:
  class Environment;

  SymbolTable &symbols_;
  CompilerPass pass_;
  Selection nvidiaOnly_;
  llvm::DenseMap<const Branch *, Truth> taken_;
  int depth_ = 0;
};

} // namespace musaport::guards
