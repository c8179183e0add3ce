#pragma once

// A guard is a test of CUDA's architecture, version or compiler, such as `#if __CUDA_ARCH__ >=
// 900`. In a port they all read the numbers of one real NVIDIA card, and this folder chooses it.
//
// It works on outlines of the tree's files (guards/outline/), which say what branches a card
// gets. Some of those serve MUSA badly (weak_spots.h). A trial counts the kernels that this harms
// on one card (trial.h), and choice.h takes the card with the least harm. docs/guards.md describes
// the outcome.

#include "guards/outline/outline.h"
#include "index/index.h"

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
  /// The places of the guards that read 0 under mcc, by family and in order.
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

struct TreeGuards {
  PortedAs portedAs;
  /// By entry index. A file without conditionals is left out.
  std::map<std::size_t, FileGuards> files;
};

/// Chooses the card, and reports on the branches that the run's target gets. Throws UserError.
TreeGuards settleGuards(const Survey &survey, const Index &index, unsigned jobs);

} // namespace musaport::guards
