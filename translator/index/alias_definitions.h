#pragma once

#include "rules/rule_set.h"
#include "syntax/syntax.h"

namespace musaport {

/// The definitions by which a project maps CUDA's names to another vendor's, such as
/// `#define cudaMalloc hipMalloc`. Renaming them would break that vendor's build. Sorted and apart.
std::vector<Span> findAliasDefinitions(const Syntax &syntax, const RuleSet &rules);

} // namespace musaport
