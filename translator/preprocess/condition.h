#pragma once

#include "preprocess/expander.h"

namespace musaport {

/// Macros that the tree does not define may come from the build, so some answers stay open. The
/// order makes std::min a logical and, and std::max a logical or.
enum class Truth : std::uint8_t { No, Maybe, Yes };

inline Truth negated(Truth truth) {
  return static_cast<Truth>(2 - static_cast<int>(truth));
}

/// A name for which it gives no definition has an unknown value, unless it is surely undefined.
class ConditionEnvironment : public MacroEnvironment {
public:
  virtual Truth isDefined(const ExpandedToken &name) = 0;
};

/// Evaluates the tokens after #if. `defined(A) && 0` is No whatever A is; bad syntax is Maybe.
Truth evaluateCondition(llvm::ArrayRef<WrittenToken> condition, ConditionEnvironment &environment);

} // namespace musaport
