#pragma once

#include "rules/rule_set.h"

#include "llvm/ADT/StringSet.h"

#include <filesystem>
#include <map>

namespace musaport {

/// Texts by their paths.
using Headers = std::map<std::string, std::string>;

/// The headers that musaport's Clang pass reads in place of those which make an error of what the
/// toolkit lacks. They declare each such name in outline: a function takes any arguments, and a
/// struct has no members. So host code that calls muBLAS parses, and its launches are seen. Nothing
/// is ever compiled with them.
///
/// `types` is library_types.tsv, and `known` are the names that the toolkit has.
Headers makeOutlines(const RuleSet &rules, const std::filesystem::path &types,
                     llvm::StringSet<> known, const Headers &lacking);

} // namespace musaport
