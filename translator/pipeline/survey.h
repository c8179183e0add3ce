#pragma once

#include "passes/macro_table.h"
#include "passes/planner.h"

#include <atomic>

namespace musaport {

/// Reads all code for what planning must know about the whole tree, and adds its macros. A file of
/// another kind that some source includes becomes a source. Throws UserError.
TreeFacts survey(Tree &tree, const RuleSet &rules, const IncludeResolver &includes,
                 MacroTable &macros, unsigned jobs);

/// Reads the code again that may paste tokens, and settles how they are spelled. Throws UserError.
std::map<std::size_t, PasteFacts> followPastes(const Tree &tree, MacroTable macros,
                                               const TreeFacts &facts, const RuleSet &rules,
                                               unsigned jobs);

/// The files whose plans the choice of guards can change. They are known well before the choice is,
/// and other threads may ask meanwhile.
class GuardedFiles {
public:
  void announce(llvm::ArrayRef<std::size_t> indexes) {
    indexes_.insert_range(indexes);
    areKnown_ = true;
  }
  [[nodiscard]] bool areKnown() const { return areKnown_; }
  [[nodiscard]] bool mayHave(std::size_t index) const {
    return !areKnown_ || indexes_.contains(index);
  }

private:
  llvm::DenseSet<std::size_t> indexes_;
  std::atomic<bool> areKnown_ = false;
};

/// Reads the code again that guards can affect, and settles which of them are NVIDIA's only. Throws
/// UserError.
std::map<std::size_t, guards::FileGuards> surveyGuards(const TreeContext &context, unsigned jobs,
                                                       GuardedFiles &guarded);

} // namespace musaport
