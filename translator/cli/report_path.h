#pragma once

#include "base/tree.h"

namespace musaport {

/// Where `check -o` may write. A report replaces only an earlier report or another document, and a
/// baseline only in its own format. Throws UserError.
std::filesystem::path reportPath(const std::filesystem::path &given, const Tree &tree, bool isJson);

} // namespace musaport
