#pragma once

// Programs for maintainers, which are not installed. generate-shim writes the shim's alias headers
// and docs/coverage.md from the rules, so that they cannot disagree. list-cuda-names lists the
// public names of a CUDA release (public_names.h), from which the rules are updated.

#include "rules/rule_set.h"

#include <filesystem>
#include <map>
#include <string>

namespace musaport {

/// The shim's generated headers, by path below its include folder.
std::map<std::string, std::string> generateShim(const RuleSet &rules,
                                                const std::filesystem::path &includeFolder);

/// The generated headers that the folder holds now.
std::map<std::string, std::string> readGeneratedShim(const std::filesystem::path &includeFolder);

} // namespace musaport
