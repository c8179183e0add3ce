#pragma once

#include "ptx/type.h"

namespace musaport::ptx {

/// The value of an integer constant in PTX, which may use parentheses and bit operators.
std::optional<std::uint64_t> integerValue(llvm::StringRef text);

/// A PTX constant as a C++ expression of the given type. Throws Refusal.
Expression constant(llvm::StringRef text, const Type &type);

/// A constant expression that has "n" operands in it, such as `%2 * 4`, as a 64-bit integer.
/// `immediate` gives one of those. Throws Refusal.
Expression computedConstant(llvm::StringRef text,
                            llvm::function_ref<Expression(llvm::StringRef name)> immediate);

} // namespace musaport::ptx
