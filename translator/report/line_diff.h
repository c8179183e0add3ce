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

/// A change ends where `agreeing` lines in a row are the same.
std::vector<Change> findChanges(Lines before, Lines after, std::size_t agreeing = 2);

} // namespace musaport
