#pragma once

#include "guards/demand.h"
#include "guards/flaws.h"
#include "scan/functions.h"

namespace musaport::guards {

/// The names whose definitions an outline needs, to give all that findDependencies() and
/// keepDefinitions() will ask of it. A large header mostly gives a few of thousands.
class Excerpt {
public:
  /// All of a file.
  Excerpt() = default;
  Excerpt(const ScannedFile &file, llvm::ArrayRef<Function> functions, const FlawFinder &flaws,
          const ShortKeys &asked);

  [[nodiscard]] bool isWhole() const { return asked_ == nullptr; }
  [[nodiscard]] bool has(llvm::StringRef name) const;

private:
  const ShortKeys *asked_ = nullptr;
  ShortKeys mentioned_;
};

} // namespace musaport::guards
