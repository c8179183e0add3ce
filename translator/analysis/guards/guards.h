#pragma once

// A guard is a test of CUDA's architecture, version or compiler, such as `#if __CUDA_ARCH__ >=
// 900`. In a port it either gets the value that the MUSA card stands for, or reads 0, which keeps
// its code for NVIDIA alone. This folder makes that choice for all guards of a tree together, since
// one guard may define a macro or a function that code under another uses.
//
// Each file that matters is reduced to an outline (outline.h): its conditionals, its definitions,
// and its flaws, which are what MUSA cannot compile or run (flaws.h). A symbol table ties the names
// in the outlines to their definitions (symbol_table.h). For a trial selection of guards, a branch
// evaluator says which branches mcc would compile (branch_evaluator.h), and verdicts.h how much
// harm they hold. choice.h searches for the selection with the least harm. docs/guards.md describes
// the outcome.

#include "analysis/guards/outline.h"
#include "base/finding.h"
#include "base/target.h"
#include "rules/rule_set.h"

#include <map>
#include <memory>
#include <set>

namespace musaport::guards {

/// What the branch that the target gets means for code that reaches it.
enum class Effect : std::uint8_t {
  /// Nothing, or only what a finding inside the branch says too.
  None,
  /// It traps, or leaves out the work.
  GivesUp,
  DoesNotCompile,
  /// The kernels of the other branches have no twin in it.
  LacksKernels,
};

struct GuardFinding {
  std::size_t offset;
  GuardFamily family;
  Severity severity;
  std::string message;
  Effect effect = Effect::None;
  /// Offsets in the functions and macros of the branch that have the effect. Empty where it is that
  /// of the code around the conditional.
  std::vector<std::size_t> culprits;
};

/// The outcome for one file.
struct FileGuards {
  /// For each family, the places of the guards that read 0 under mcc, in order.
  std::array<std::vector<Span>, guardFamilyCount> nvidiaOnly;
  /// The offsets of the directives of conditionals that already know MUSA.
  std::set<std::size_t> kept;
  /// What guards keep from the target's device pass, and from both passes. Sorted and apart.
  std::vector<Span> offDevice;
  std::vector<Span> unreached;
  /// The same for any conditional, whatever it tests: what the device pass skips, and what it
  /// takes for certain once it gets there. The latter are the starts of branches, in order.
  std::vector<Span> skipped;
  std::vector<std::size_t> taken;
  std::vector<GuardFinding> findings;
};

/// Makes the choice, and reports on the branches that `target` gets. The result goes by entry
/// index.
std::map<std::size_t, FileGuards> chooseGuards(std::vector<std::unique_ptr<Outline>> outlines,
                                               const RuleSet &rules, const Target &target);

} // namespace musaport::guards
