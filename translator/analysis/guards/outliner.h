#pragma once

#include "analysis/guards/dependencies.h"
#include "analysis/guards/flaws.h"
#include "lex/name_set.h"
#include "syntax/syntax.h"

#include <memory>

namespace musaport::guards {

/// Whether the file uses any macro whose value or test the guards' choice is about.
bool hasGuards(const Syntax &syntax, const NameSet &names);

/// `isKept(offset)` says whether the text there is not edited. With `asked`, definitions that
/// those names do not depend on may be left out.
std::unique_ptr<Outline> makeOutline(std::size_t index, const Syntax &syntax,
                                     const FlawFinder &flaws,
                                     llvm::function_ref<bool(std::size_t)> isKept,
                                     const NameHashes *asked);

} // namespace musaport::guards
