#pragma once

#include "ptx/body.h"
#include "ptx/operand_facts.h"

#include "llvm/ADT/StringMap.h"

#include <deque>
#include <set>

namespace musaport::ptx {

/// Which operands go through a variable, because their own expressions cannot stand in the calls.
struct OperandPlan {
  std::set<std::size_t> copied;
  /// Outputs whose place is found once, before anything is written.
  std::set<std::size_t> referenced;
};

/// The memory that an instruction may touch.
enum class Reach : std::uint8_t { Nothing, GlobalOrShared, Anything };

/// What one instruction does with the statement's operands, by their numbers.
struct OperandUses {
  std::vector<std::size_t> read;
  std::vector<std::size_t> written;
  bool isGuarded = false;
  Reach reach = Reach::Nothing;
};

/// The registers of one asm statement as C++ expressions, and the C++ statements so far.
/// Everything throws Refusal.
class Registers {
public:
  Registers(const AsmStatement &statement, llvm::ArrayRef<OperandFacts> facts,
            const OperandPlan &plan);

  [[nodiscard]] Body &body() { return body_; }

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
  /// Whether an output and an input are one register, or the same expression of the user's.
  [[nodiscard]] bool areSame(llvm::StringRef output, llvm::StringRef input) const;

  /// Checks the register against `type`, and gives it with whatever type C++ has for it.
  Expression read(llvm::StringRef name, const Type &type, bool allowsWider);
  Expression readAsItIs(llvm::StringRef name);
  void checkWrite(llvm::StringRef name, const Type &type, bool allowsWider);
  /// Assigns the result of an instruction's function, which returns a `type`.
  void write(llvm::StringRef name, const Type &type, const Expression &value);
  /// The register for a function to write to.
  Expression place(llvm::StringRef name);

  /// The carry flag. Unless it was set, this makes a variable for it, with the value `initial`.
  Expression carry(std::optional<Expression> initial = std::nullopt);
  void setCarry(Expression variable) { carry_ = std::move(variable); }
  /// A variable for the whole statement. No value means zero.
  Expression newVariable(const Type &type, llvm::StringRef hint,
                         std::optional<Expression> value = std::nullopt);

  /// `isFixed` says that the compiler keeps other accesses on their sides of the instruction.
  void endInstruction(Reach reach, bool isFixed);
  [[nodiscard]] llvm::ArrayRef<OperandUses> uses() const {
    return llvm::ArrayRef(uses_).drop_back();
  }

  /// With `clobbersMemory`, compiler barriers go around the instructions unless one has its own.
  std::vector<cxx::Statement> finish(bool clobbersMemory) &&;

private:
  struct Register {
    const Type *type = nullptr;
    /// A variable, or the user's operand.
    Expression value;
    /// The C++ type of `value`. Null if only its size is known.
    const Type *held = nullptr;
    /// The number of the operand that it is, if any.
    std::optional<std::size_t> operand;
    bool isImmediate = false;
    bool isReadOnly = false;
    bool isDeclared = true;
    /// The user's expression, and its type if known, where an output has a variable of its own.
    std::optional<Expression> place;
    const Type *placeType = nullptr;
  };

  void addOperand(std::size_t index, const OperandPlan &plan);
  [[nodiscard]] Register *find(llvm::StringRef name) const;
  Register &checked(llvm::StringRef name, const Type &type, bool allowsWider);
  void ensureDeclared(Register &reg);
  Register &noteWrite(llvm::StringRef name);

  const AsmStatement &statement_;
  llvm::ArrayRef<OperandFacts> facts_;
  std::deque<Register> registers_;
  std::vector<llvm::StringMap<Register *>> scopes_{1};
  std::vector<cxx::Statement> head_;
  Body body_{Body::registerPrefix};
  std::optional<Expression> carry_;
  /// The last is that of the instruction that has not ended.
  std::vector<OperandUses> uses_{1};
  bool hasFixedInstruction_ = false;
};

} // namespace musaport::ptx
