#pragma once

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

#include <array>

namespace musaport {

/// The options of GCC and Clang that change floating-point results. One that ends in `=` takes a
/// value. nvcc gives them to the host compiler alone, and a Clang to kernels too.
constexpr std::array<llvm::StringLiteral, 20> mathFlags{
    "-ffast-math",        "-fno-fast-math",        "-Ofast",
    "-ffinite-math-only", "-fno-finite-math-only", "-funsafe-math-optimizations",
    "-fassociative-math", "-fno-associative-math", "-fno-unsafe-math-optimizations",
    "-freciprocal-math",  "-fno-reciprocal-math",  "-fno-signed-zeros",
    "-fno-honor-nans",    "-fno-honor-infinities", "-fapprox-func",
    "-frounding-math",    "-fcx-limited-range",    "-ffp-contract=",
    "-ffp-model=",        "-fdenormal-fp-math="};

inline bool isMathFlag(llvm::StringRef word) {
  return llvm::any_of(mathFlags, [&](llvm::StringRef flag) {
    return flag.ends_with("=") ? word.starts_with(flag) : word == flag;
  });
}

} // namespace musaport
