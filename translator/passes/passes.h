#pragma once

// The chain for one file. Each pass reads the tokens and proposes edits and findings to the
// planner; no pass sees another's result, and no two edit the same token.

#include "passes/planner.h"

namespace musaport {

/// Toolkit names, guards on them, and pasted names.
void translateNames(Planner &planner);
/// Toolkit headers, and includes of renamed files.
void translateIncludes(Planner &planner);
void checkInlinePtx(Planner &planner);
void checkEncoding(Planner &planner);

/// Runs them all.
FilePlan planFile(const TreeContext &context, const Entry &entry, const SourceText &source);

} // namespace musaport
