#pragma once

#include "rules/rule_set.h"

namespace musaport {

/// The text of docs/coverage.md.
std::string generateCoveragePage(const RuleSet &rules);

} // namespace musaport
