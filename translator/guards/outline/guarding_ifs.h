#pragma once

#include "syntax/syntax.h"

#include <map>

namespace musaport::guards {

/// An `if` statement that may test the card, and has no directive inside it.
struct GuardingIf {
  llvm::ArrayRef<Token> condition;
  Span head;
  /// Indexes into the file's code. Without an `else`, they are equal.
  std::size_t elseBody;
  std::size_t end;
};

/// They go by the index of the token at which the first branch starts.
std::map<std::size_t, GuardingIf> findGuardingIfs(const Syntax &syntax);

} // namespace musaport::guards
