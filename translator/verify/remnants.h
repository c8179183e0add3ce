#pragma once

#include "pipeline/port.h"
#include "verify/verdict.h"

namespace musaport {

/// The names in a port that `translate` would still change. What it would keep has a finding or an
/// exclusion, and so have the MUSA files that the original had already.
std::vector<verify::Remnant> findUntranslated(Tree ported, Tree original, const RuleSet &rules,
                                              const PortOptions &options,
                                              llvm::raw_ostream &progress);

/// The uses of a framework's CUDA back end in one file, as its text shows them. For a unit that
/// cannot be preprocessed.
std::vector<verify::Remnant> findFrameworkUses(const Entry &entry, const Tree &tree,
                                               const RuleSet &rules);

/// Text with each CUDA name, and what stands for it in a port, spelled as MUSA's.
std::string withMusaNames(llvm::StringRef text, const RuleSet &rules);

} // namespace musaport
