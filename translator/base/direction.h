#pragma once

#include "llvm/ADT/StringRef.h"

#include <filesystem>

namespace musaport {

/// CUDA or MUSA.
struct Dialect {
  llvm::StringRef name;
  /// That of libcu++, or of its twin.
  llvm::StringRef stdNamespace;
  /// The extension of a source. That of a header ends in an added `h`.
  llvm::StringRef extension;

  [[nodiscard]] bool hasExtensionOf(llvm::StringRef path) const {
    path.consume_back("h");
    return path.consume_back(extension) && !path.empty() && path.back() != '/';
  }
};

constexpr Dialect cudaDialect{"CUDA", "cuda", ".cu"};
constexpr Dialect musaDialect{"MUSA", "musa", ".mu"};

struct Direction {
  bool isBack = false;

  [[nodiscard]] const Dialect &from() const { return isBack ? musaDialect : cudaDialect; }
  [[nodiscard]] const Dialect &to() const { return isBack ? cudaDialect : musaDialect; }
};

} // namespace musaport
