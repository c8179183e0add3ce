#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>

namespace musaport {

/// The value of an integer literal, with any base, separators and suffix.
std::optional<std::int64_t> integerLiteralValue(llvm::StringRef text);

/// `true`, `and` and their kin, which are no names.
bool isKeywordOfConstants(llvm::StringRef word);

/// Evaluates an integer expression, as #if does once macros are expanded. A name, with its
/// arguments if it has any, is unknown; so is what depends on it, but `0 && x` is 0. Bad syntax is
/// unknown.
std::optional<std::int64_t> evaluateConstant(llvm::ArrayRef<llvm::StringRef> words);

} // namespace musaport
