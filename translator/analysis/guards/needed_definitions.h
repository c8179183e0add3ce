#pragma once

#include "analysis/guards/dependencies.h"
#include "analysis/guards/flaws.h"
#include "syntax/syntax.h"

namespace musaport::guards {

/// The names whose definitions an outline needs, to give all that findDependencies() and
/// keepDefinitions() will ask of it. A large header mostly gives a few of thousands.
class NeededDefinitions {
public:
  /// Takes every definition as needed.
  NeededDefinitions() = default;
  NeededDefinitions(const Syntax &syntax, const FlawFinder &flaws, const NameHashes &asked);

  [[nodiscard]] bool isWhole() const { return asked_ == nullptr; }
  [[nodiscard]] bool has(llvm::StringRef name) const;

private:
  const NameHashes *asked_ = nullptr;
  NameHashes mentioned_;
};

} // namespace musaport::guards
