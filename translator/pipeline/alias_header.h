#pragma once

#include "base/card.h"
#include "base/plan.h"
#include "rules/rule_set.h"

#include <filesystem>

namespace musaport {

/// The alias header called `name`, and the headers that forward to MUSA's, by their paths from its
/// folder. docs/alias-header.md describes them.
std::map<std::filesystem::path, std::string> makeAliasHeaders(const std::string &name,
                                                              const Aliases &used,
                                                              const RuleSet &rules,
                                                              const CardChoice &cards);

} // namespace musaport
