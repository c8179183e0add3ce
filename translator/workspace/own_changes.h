#pragma once

// A new release may write a lowering, or the includes that it adds, in another way. Git takes two
// changes of neighbouring lines for a conflict, so an edit beside such lines would stop a merge
// although upstream has changed nothing. This carries those changes over first.

#include "workspace/merge.h"

namespace musaport {

/// Lines of the last port, from 0, and the lines of another text that replace them.
struct LineChange {
  std::size_t start = 0;
  std::size_t count = 0;
  std::size_t newStart = 0;
  std::size_t newCount = 0;
};

/// The three texts, after the user's and the last port have got each change of musaport's own lines
/// that no edit overlaps. Both lists are in order.
std::array<std::string, 3> withOwnChanges(const ThreeTexts &texts, llvm::ArrayRef<LineChange> edits,
                                          llvm::ArrayRef<LineChange> portChanges);

} // namespace musaport
