#pragma once

#include "rules/rule.h"

#include <vector>

namespace musaport {

/// Parses a table whose text outlives the rows. Throws UserError with `file` and the line.
std::vector<Rule> parseRules(llvm::StringRef text, llvm::StringRef file, llvm::StringRef family);

/// The same rows, for a built-in table. A test has parseRules() check those, so this does not.
void forEachTrustedRule(llvm::StringRef text, llvm::StringRef family,
                        llvm::function_ref<void(const Rule &)> visit);

} // namespace musaport
