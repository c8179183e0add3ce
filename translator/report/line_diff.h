#pragma once

#include "base/span.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace musaport {

using Lines = llvm::ArrayRef<llvm::StringRef>;

/// A run of lines that differs, by indexes.
struct Change {
  Span before;
  Span after;
};

std::vector<Change> findChanges(Lines before, Lines after);

} // namespace musaport
