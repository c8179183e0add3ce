#pragma once

#include "ptx/program.h"
#include "ptx/registers.h"

namespace musaport::ptx {

/// The labels and branches inside one asm statement. C++'s `goto` will not do: its labels would
/// clash where a macro is used twice, and it may not jump over a declaration. So the instructions
/// are cut into numbered blocks, each under an `if` on a variable that says which runs next. A
/// backward branch puts a loop around them all. Everything throws Refusal.
class Branches {
public:
  /// Starts the first block, if the program has a branch.
  Branches(const Program &program, Registers &registers);

  /// Emits a `bra`, without its predicate.
  void jump(const Statement &branch);
  /// Starts the next block if the statement has ended one.
  void passed(const Statement &statement);
  void finish();
  [[nodiscard]] bool hasAny() const { return next_.has_value(); }

private:
  void beginBlock();

  Body &body_;
  /// The number of the block that each label starts.
  llvm::StringMap<std::size_t> labels_;
  /// Empty if the program has no branch.
  std::optional<Expression> next_;
  std::size_t begun_ = 0;
  bool loops_ = false;
};

} // namespace musaport::ptx
