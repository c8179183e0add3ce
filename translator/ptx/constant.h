#pragma once

#include "ptx/type.h"

namespace musaport::ptx {

/// The value of an integer constant in PTX, which may use parentheses and bit operators.
std::optional<std::uint64_t> integerValue(llvm::StringRef text);

/// A PTX constant as a C++ expression of the given type. Throws Refusal.
Expression constant(llvm::StringRef text, const Type &type);

} // namespace musaport::ptx
