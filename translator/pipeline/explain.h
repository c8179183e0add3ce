#pragma once

#include "rules/rule_set.h"

namespace musaport {

/// What is known of a finding id, or of a CUDA or MUSA name or header. Throws UserError with near
/// matches if nothing is.
std::string explain(llvm::StringRef subject, const RuleSet &rules);

} // namespace musaport
