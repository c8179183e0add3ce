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
  /// The scope may be one that an earlier statement has opened.
  void closeScope();
  void declare(llvm::StringRef name, const Type &type);
  /// Lets `name` stand for a variable that several statements share.
  void declareShared(llvm::StringRef name, const Type &type, const std::string &variable);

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

  /// The variable for the carry flag. It is made at the first call, with the value `initial`.
  Expression carry(std::optional<Expression> initial = std::nullopt);
  /// A variable for the whole statement. No value means zero.
  Expression newVariable(const Type &type, llvm::StringRef hint,
                         std::optional<Expression> value = std::nullopt);
  void assign(Expression variable, Expression value);

  /// Evaluates `value` now, and returns the variable that holds it. No type means `auto`.
  Expression let(std::optional<cxx::TypeName> type, llvm::StringRef hint, Expression value);
  void evaluate(Expression value, cxx::Ordering ordering = cxx::Ordering::None);
  /// What is emitted between these runs only if `condition` holds. They nest.
  void beginIf(Expression condition);
  void beginWhile(Expression condition);
  void endGuard();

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
    /// The user's expression, and its type if known, where an output has a variable of its own.
    std::optional<Expression> place;
    const Type *placeType = nullptr;
  };

  void addOperand(std::size_t index, const AsmOperand &operand, const OperandFacts &facts,
                  const Plan &plan);
  [[nodiscard]] Register *find(llvm::StringRef name) const;
  Register &checked(llvm::StringRef name, const Type &type, bool allowsWider);
  void ensureDeclared(Register &reg);
  void emit(cxx::Statement statement);

  std::deque<Register> registers_;
  std::vector<llvm::StringMap<Register *>> scopes_{1};
  llvm::StringSet<> usedNames_;
  std::vector<cxx::Statement> head_;
  std::vector<cxx::Statement> body_;
  std::optional<Expression> carry_;
  /// Those that have begun and not ended, outermost first.
  std::vector<cxx::Guarded> guards_;
};

/// A name for a variable that is not among `used`, to which it is added.
std::string freshName(llvm::StringRef hint, llvm::StringSet<> &used);

} // namespace musaport::ptx
