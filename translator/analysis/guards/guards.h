#pragma once

// The conditional: each file is outlined (outliner.h), with what MUSA cannot compile marked
// (flaws.h), and the outlines are linked by name (symbols.h). A preprocessor over them
// (preprocessor.h) tells which code mcc would see and verdicts.h how harmful that is, which guides
// the choice (choice.h).

#include "analysis/guards/outline.h"
#include "base/finding.h"
#include "base/target.h"
#include "rules/rule_set.h"

#include <map>
#include <memory>
#include <set>

namespace musaport::guards {

struct GuardFinding {
  std::size_t offset;
  GuardFamily family;
  Severity severity;
  std::string message;
};

/// The outcome for one file.
struct FileGuards {
  /// For each family, the guards in order.
  std::array<std::vector<Span>, guardFamilyCount> nvidiaOnly;
  /// The offsets of the directives of conditionals that already know MUSA.
  std::set<std::size_t> kept;
  /// What guards keep from the target's device pass, and from both passes. Sorted and apart.
  std::vector<Span> offDevice;
  std::vector<Span> unreached;
  std::vector<GuardFinding> findings;
};

/// By the outlines' indexes.
std::map<std::size_t, FileGuards> chooseGuards(std::vector<std::unique_ptr<Outline>> outlines,
                                               const RuleSet &rules, const Target &target);

} // namespace musaport::guards
