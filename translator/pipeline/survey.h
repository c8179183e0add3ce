#pragma once

#include "passes/macro_table.h"
#include "passes/planner.h"

namespace musaport {

/// Reads all code for what planning must know about the whole tree, and adds its macros. A file of another kind that
/// some source includes becomes a source. Throws UserError.
TreeFacts survey(Tree &tree, const RuleSet &rules, const IncludeResolver &includes, MacroTable &macros, unsigned jobs);

/// Reads the code again that may paste tokens, and settles how they are spelled. Throws UserError.
std::map<std::size_t, PasteFacts> followPastes(const Tree &tree, MacroTable macros,
                                               const TreeFacts &facts, const RuleSet &rules,
                                               unsigned jobs);

/// Reads the code again that guards can affect, and settles which guards are NVIDIA's only. Throws UserError.
std::map<std::size_t, guards::FileGuards> surveyGuards(const TreeContext &context, unsigned jobs);

} // namespace musaport
