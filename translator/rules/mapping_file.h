#pragma once

#include "llvm/ADT/StringRef.h"

#include <map>
#include <string>

namespace musaport {

using Mapping = std::map<std::string, std::string>;

/// Reads one of musify-text's flat JSON tables. Throws UserError, which names `file`.
Mapping parseMapping(llvm::StringRef text, const std::string &file);

} // namespace musaport
