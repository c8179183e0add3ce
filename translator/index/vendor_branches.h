#pragma once

#include "rules/rule_set.h"
#include "syntax/conditionals.h"

namespace musaport {

/// The branches under `#if 0`, and those that only a vendor's own macros select, MUSA's included.
/// Sorted and apart.
std::vector<Span> findVendorBranches(const Conditionals &conditionals, const RuleSet &rules);
/// The whole conditionals that test a project's own macro for MUSA, and the vendor branches. Sorted
/// and apart.
std::vector<Span> findBackEndChoices(const Conditionals &conditionals, const RuleSet &rules);

} // namespace musaport
