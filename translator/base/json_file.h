#pragma once

#include "llvm/Support/JSON.h"

#include <string>

namespace musaport {

/// Parses text that must be one JSON object. Throws UserError, which names `file`.
llvm::json::Object parseJsonObject(llvm::StringRef text, const std::string &file);

} // namespace musaport
