#pragma once

// The rows of the tables that reports and the coverage page count names in.

#include "rules/rule.h"

#include <string_view>

namespace musaport {

std::string_view familyOf(const Rule &rule);

/// Whether the MUSA name comes from a package that is installed beside the SDK, such as MUTLASS.
bool isOfOtherPackage(const Rule &rule);

/// The narrowest reduced or extended number format that the name mentions. Empty if none.
std::string_view numberFormatOf(const Rule &rule);

} // namespace musaport
