#pragma once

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
