#pragma once

#include "passes/include_resolver.h"
#include "passes/tree_facts.h"

namespace musaport {

/// Reads all code for what planning must know about the whole tree. A file of another kind that
/// some source includes becomes a source. Throws UserError.
TreeFacts survey(Tree &tree, const RuleSet &rules, const IncludeResolver &includes, unsigned jobs);

/// Throws UserError.
SourceText readSource(const Entry &entry);

} // namespace musaport
