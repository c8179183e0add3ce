#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace musaport {

/// "; did you mean 'a' or 'b'?" for the names that `typed` could be a slip for, or else "".
std::string didYouMean(llvm::StringRef typed, llvm::ArrayRef<llvm::StringRef> names);

/// "unknown finding id 'x'", with near matches.
std::string describeUnknownId(llvm::StringRef typed);

} // namespace musaport
