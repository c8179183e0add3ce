#pragma once

#include "syntax/syntax.h"

#include <map>

namespace musaport::guards {

/// An `if` statement that tests a guard's macro, and has no directive inside it.
struct GuardingIf {
  /// With the file's plain integer constants filled in.
  std::vector<Token> condition;
  Span head;
  /// Indexes into the file's code. Without an `else`, they are equal.
  std::size_t elseBody;
  std::size_t end;
};

/// They go by the index of the token at which the first branch starts.
std::map<std::size_t, GuardingIf> findGuardingIfs(const Syntax &syntax);

} // namespace musaport::guards
