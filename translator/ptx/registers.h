#pragma once

#include "ptx/operand_facts.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

#include <deque>
#include <set>

namespace musaport::ptx {

/// The registers of one asm statement as C++ variables, and the C++ statements so far.
/// Everything throws Refusal.
class Registers {
public:
  /// Which operands go through a variable, because their own expressions cannot stand in.
  struct Plan {
    std::set<std::size_t> copied;
    /// Outputs whose place is found once, before anything is written.
    std::set<std::size_t> referenced;
  };

  Registers(const AsmStatement &statement, llvm::ArrayRef<OperandFacts> facts, const Plan &plan);

  void openScope() { scopes_.emplace_back(); }
  void closeScope();
  void declare(llvm::StringRef name, const Type &type);

  [[nodiscard]] bool has(llvm::StringRef name) const { return find(name) != nullptr; }
  /// Whether it is an operand with the constraint "n".
  [[nodiscard]] bool isImmediate(llvm::StringRef name) const;
  [[nodiscard]] unsigned widthOf(llvm::StringRef name) const;

  /// Checks the register against `type`, and gives its bits as `readAs`.
  Expression read(llvm::StringRef name, const Type &type, const Type &readAs, bool allowsWider);
  /// A pointer, or an integer that holds an address.
  Expression readAddress(llvm::StringRef name);
  /// `value` has the C++ type of `type`, or for an integer of the register's width, any integer
  /// type.
  void write(llvm::StringRef name, const Type &type, const Expression &value, bool allowsWider);

  /// The carry flag. To read it before it is written is refused.
  Expression carry(bool isWritten);

  /// Evaluates `value` now, and returns the variable that holds it. No type means `auto`.
  Expression let(std::optional<cxx::TypeName> type, llvm::StringRef hint, Expression value);
  void evaluate(Expression value, cxx::Ordering ordering = cxx::Ordering::None);
  /// What is emitted between these runs only if `condition` holds.
  void beginIf(Expression condition);
  void endIf();

  /// With `isFixedInPlace`, compiler barriers go around the instructions, inside the copying of
  /// operands.
  std::vector<cxx::Statement> finish(bool isFixedInPlace) &&;

private:
  struct Register {
    const Type *type = nullptr;
    /// A variable, or the user's operand.
    Expression value;
    /// The C++ type of `value`. Null if only its size is known.
    const Type *held = nullptr;
    bool isImmediate = false;
    bool isReadOnly = false;
    bool isDeclared = true;
    /// For an output with a variable of its own: the user's expression, and its type if known.
    std::optional<Expression> place;
    const Type *placeType = nullptr;
  };

  void addOperand(std::size_t index, const AsmOperand &operand, const OperandFacts &facts,
                  const Plan &plan);
  [[nodiscard]] Register *find(llvm::StringRef name) const;
  Register &checked(llvm::StringRef name, const Type &type, bool allowsWider);
  void ensureDeclared(Register &reg);
  void emit(cxx::Statement statement);
  std::string freshName(llvm::StringRef hint);

  std::deque<Register> registers_;
  std::vector<llvm::StringMap<Register *>> scopes_{1};
  llvm::StringSet<> usedNames_;
  std::vector<cxx::Statement> head_;
  std::vector<cxx::Statement> body_;
  std::optional<Expression> carry_;
  /// What is emitted between beginIf and endIf.
  std::optional<cxx::Guarded> guarded_;
};

} // namespace musaport::ptx
