#pragma once

#include "base/card.h"
#include "guards/outline/symbol_table.h"
#include "preprocess/condition.h"
#include "rules/rule_set.h"

#include "llvm/ADT/SetVector.h"

namespace musaport::guards {

using GuardSet = llvm::SetVector<const Guard *>;

/// One pass of mcc over a port.
struct CompilerPass {
  /// __MUSA_ARCH__, or 0 in the host pass.
  int musaArch = 0;
  Card card;
  /// What CUDART_VERSION reads.
  int cuda = 0;
  /// The guards that depart from the card, and read 0. Null if there are none.
  const GuardSet *departed = nullptr;
  /// Whether tests of __NVCC__ hold.
  bool isGpuCompiler = true;
};

/// What all passes over a tree share.
struct Program {
  SymbolTable symbols;
  const RuleSet &rules;
  /// What isTaken() has found for the branches that no pass can see differently, which most are.
  llvm::DenseMap<const Branch *, Truth> constants{0};
  /// The headers that are included only under guards, with the branches that include them.
  llvm::DenseMap<const Outline *, PointerList<const Branch>> guardedIncludes{0};
};

/// Works out which branches one pass compiles.
class BranchEvaluator {
public:
  BranchEvaluator(Program &program, CompilerPass pass) : program_(program), pass_(pass) {}

  /// Whether its conditional chooses it, if the conditional is reached.
  Truth isTaken(const Branch &branch);
  /// False only if the pass surely skips it.
  bool mayBeLive(const Branch &branch) {
    return isLive(branch) != Truth::No && mayBeIncluded(*branch.file);
  }
  bool mayBeIncluded(const Outline &file);
  /// The branch that the conditional chooses for certain, or null.
  const Branch *choice(const Conditional &conditional);
  /// The guards that the answers so far have depended on, in the order of the questions.
  [[nodiscard]] llvm::ArrayRef<const Guard *> guardsRead() const { return read_.getArrayRef(); }

private:
  class Environment;

  Truth isLive(const Branch &branch);
  Truth evaluate(const Branch &branch);

  Program &program_;
  CompilerPass pass_;
  llvm::DenseMap<const Branch *, Truth> taken_;
  llvm::DenseMap<const Outline *, bool> included_;
  GuardSet read_;
  /// Whether the conditional that is being evaluated has read anything of the pass.
  bool dependsOnPass_ = false;
  int depth_ = 0;
};

} // namespace musaport::guards
