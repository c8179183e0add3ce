#pragma once

#include "lex/token.h"

#include <vector>

namespace musaport {

/// The pairs of brackets in a file's code. The code holds every branch of its conditionals, so it
/// need not balance: a brace also closes the parentheses that are still open inside it.
class Brackets {
public:
  explicit Brackets(llvm::ArrayRef<Token> code);

  /// The index of the token that closes the bracket at `open`, or the code's size if none does.
  /// Any other index gives itself.
  [[nodiscard]] std::size_t closing(std::size_t open) const {
    return open < closing_.size() ? closing_[open] : closing_.size();
  }

private:
  std::vector<std::uint32_t> closing_;
};

/// The same answer for one bracket of a short run that has no table, such as a macro's body.
std::size_t findClosing(llvm::ArrayRef<Token> run, std::size_t open);

} // namespace musaport
