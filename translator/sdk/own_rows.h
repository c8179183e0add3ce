#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace musaport::sdk {

/// The rule file to write over `present`: the `generated` text, then the rows that someone has
/// added to the present file or changed in it, and then the digests by which the next run tells
/// those.
std::string keepingOwnRows(llvm::StringRef generated, llvm::StringRef present);

} // namespace musaport::sdk
