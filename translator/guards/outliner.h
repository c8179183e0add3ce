#pragma once

#include "guards/demand.h"
#include "guards/flaws.h"
#include "scan/name_set.h"

#include <memory>

namespace musaport::guards {

/// Whether the file uses any macro whose value or test the guards' choice is about.
bool hasGuards(const ScannedFile &file, const NameSet &names);

/// `isKept(offset)` says whether the text there is not edited. With `asked`, definitions that
/// those names do not depend on may be left out.
std::unique_ptr<Outline> makeOutline(std::size_t index, const ScannedFile &file,
                                     const FlawFinder &flaws,
                                     llvm::function_ref<bool(std::size_t)> isKept,
                                     const ShortKeys *asked);

} // namespace musaport::guards
