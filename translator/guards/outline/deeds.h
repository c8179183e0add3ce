#pragma once

// What a stretch of code does, counted by statements. It tells a branch that computes a result
// from one that only stands in for it, such as `return 0;`.

#include "lex/token.h"

#include <array>

namespace musaport::guards {

enum class Deed : std::uint8_t {
  /// Anything that is none of the others.
  Work,
  /// A declaration that computes its value.
  Setup,
  /// One that has a constant value, or none.
  Blank,
  /// `printf("...");`
  Message,
  /// `return x;`
  PassOn,
  /// `return 0;`, `return -1;`, `return {};`, `out[i] = 0;`
  Zero,
  /// Any other constant that is returned or assigned.
  Constant,
  /// `return;`, where no `if` governs it.
  Leave,
  /// The next three come on top of a statement's own deed: an asm statement or a name that MUSA
  /// lacks, an asm statement that makes a value, and the definition of a kernel.
  Instruction,
  Output,
  Kernel,
  Nothing,
};

class Deeds {
public:
  void add(Deed deed) { ++counts_.at(static_cast<std::size_t>(deed)); }
  [[nodiscard]] unsigned count(Deed deed) const {
    return counts_.at(static_cast<std::size_t>(deed));
  }
  [[nodiscard]] bool has(Deed deed) const { return count(deed) > 0; }
  /// Whether it returns or stores 0, be it through a variable.
  [[nodiscard]] bool givesZero() const {
    return has(Deed::Zero) || (has(Deed::Blank) && has(Deed::PassOn) && !works());
  }
  [[nodiscard]] bool works() const {
    return has(Deed::Work) || (has(Deed::Setup) && has(Deed::PassOn)) ||
           (has(Deed::Message) && !has(Deed::Zero) && !has(Deed::Leave));
  }
  /// Whether it has no more than constants to give.
  [[nodiscard]] bool isIdle() const {
    return !works() && (givesZero() || (!has(Deed::PassOn) && !has(Deed::Setup)));
  }

  friend Deeds operator-(Deeds all, const Deeds &part) {
    std::ranges::transform(all.counts_, part.counts_, all.counts_.begin(), std::minus());
    return all;
  }

private:
  std::array<unsigned, static_cast<std::size_t>(Deed::Nothing) + 1> counts_{};
};

/// The statement that `code` starts with, without its semicolon. A brace, and the head of an `if`
/// or a loop, are statements of their own.
llvm::ArrayRef<Token> firstStatementOf(llvm::ArrayRef<Token> code);
Deed deedOf(llvm::ArrayRef<Token> statement);
/// Adds Instruction and Output for each asm statement among the tokens.
void countAsm(llvm::ArrayRef<Token> code, Deeds &deeds);
/// What a macro with parameters does. Its body may be statements or a value.
Deeds deedsOfMacro(llvm::ArrayRef<Token> body);

} // namespace musaport::guards
