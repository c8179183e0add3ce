#pragma once

#include "ptx/lower.h"
#include "ptx/program.h"
#include "ptx/registers.h"

namespace musaport::ptx {

/// What the instructions of one statement add up to, beside its C++.
struct Effects {
  std::vector<Remark> remarks;
  std::vector<cxx::Function> functions;
  bool keepsAsmOnNvidia = false;
};

/// How Instruction::emulated() ends for what concerns clusters.
constexpr llvm::StringLiteral forClustersOfOne =
    "for clusters of one block, and a launch of larger ones fails. MUSA is not known to have "
    "clusters; its blocks exchange data through global memory";

/// What an asm statement asks of the order of one instruction and the code around it.
enum class Fixity : std::uint8_t {
  Free,
  Volatile,       ///< A load must happen each time.
  ClobbersMemory, ///< No access may pass it, whatever the instruction is.
};

/// One instruction while it is lowered to a function, and to a call of that. The function is named
/// after the instruction, and has a parameter for each register, constant and address of it.
///
/// The instruction's row builds the body. That must depend on the name and the number of parameters
/// alone, since all such instructions of a tree share it; see nameVariant(). The row takes the
/// modifiers that it knows, and any that is left refuses the statement. Everything throws Refusal.
class Instruction {
public:
  Instruction(const Statement &statement, Registers &registers, Effects &effects,
              const TreeContext &tree);

  [[nodiscard]] llvm::StringRef opcode() const { return statement_.opcode(); }
  /// Those of the asm statement, which the call reads and writes.
  [[nodiscard]] const Registers &registers() const { return registers_; }
  [[nodiscard]] Body &body() { return body_; }
  [[nodiscard]] Effects &effects() const { return effects_; }
  [[nodiscard]] const TreeContext &tree() const { return tree_; }

  [[nodiscard]] bool has(llvm::StringRef modifier) const {
    return llvm::is_contained(modifiers_, modifier);
  }
  bool take(llvm::StringRef modifier) { return !takeOneOf({modifier}).empty(); }
  /// Empty if it has none of them.
  llvm::StringRef takeOneOf(std::initializer_list<llvm::StringRef> modifiers);
  llvm::StringRef requireOneOf(std::initializer_list<llvm::StringRef> modifiers);
  /// Takes the first modifier that starts with `prefix`. Empty if there is none.
  llvm::StringRef takeStartingWith(llvm::StringRef prefix);
  /// Takes each modifier that starts with `prefix`, and says whether there was any.
  bool takeAll(llvm::StringRef prefix);
  /// The first type that is left, or null.
  [[nodiscard]] const Type *peekType() const;
  /// Takes it. If `allowed` is not empty, it must be one of them.
  const Type &takeType(std::initializer_list<llvm::StringRef> allowed = {});
  /// The suffix of the Math API's functions for .rn, .rz, .rm or .rp: "rn", "rz", "rd", "ru" or "".
  std::string takeRounding();

  /// Shortens the function's name by modifiers that tell no two forms apart.
  void omitFromName(std::initializer_list<llvm::StringRef> modifiers);
  /// Adds a word to the name, for whatever else the body depends on.
  void nameVariant(llvm::StringRef word) { name_.push_back(word.str()); }

  [[nodiscard]] std::size_t size() const { return arguments_.size(); }
  /// Counts as used; an argument that no one uses refuses the statement.
  const Argument &operator[](std::size_t index);

  Expression read(std::size_t index, const Type &type) { return read((*this)[index], type); }
  Expression read(const Argument &argument, const Type &type);
  /// Reads the arguments from number 1 on, in order.
  std::vector<Expression> sources(const Type &type, std::size_t count);
  template <std::size_t Count>
  std::array<Expression, Count> sources(const Type &type) {
    std::array<Expression, Count> values;
    std::ranges::move(sources(type, Count), values.begin());
    return values;
  }
  /// As an unsigned number of 32 bits or more, in which sums and products wrap. Higher bits are
  /// junk.
  Expression readWrapping(std::size_t index, const Type &type);
  /// A pointer, or an integer that holds an address, with any offset added.
  Expression readAddress(const Argument &argument, bool isShared);
  /// The value of a literal argument.
  std::optional<std::uint64_t> literal(std::size_t index);
  /// The carry flag, to read or to write.
  Expression carry();
  void write(const Type &type, const Expression &value) { write((*this)[0], type, value); }
  void write(const Argument &argument, const Type &type, const Expression &value);
  /// From here on, registers may be wider than their operands.
  void allowWiderRegisters() { allowsWider_ = true; }
  /// Passes the registers of the result only once, if this argument has the same ones. The row must
  /// read them all before it writes any.
  void mayAccumulateInPlace(std::size_t index);
  /// Makes one pack of all parameters, for an instruction with too many to name. Each argument must
  /// have been read or written, which checks its type, and what that has built is dropped.
  Expression packParameters();

  Expression let(const Type &type, llvm::StringRef hint, Expression value) {
    return body_.let(type.cxxType(), hint, std::move(value));
  }
  /// The compiler must keep other accesses on their sides of this one.
  void accessesMemory() { memory_ = Memory::Ordered; }
  /// That is so only in a statement that asks for it.
  void onlyLoads() { memory_ = Memory::Loaded; }

  void remark(std::string message, Remark::Kind kind = Remark::Kind::Difference);
  /// Notes that the lowering is much slower than the instruction, which nvcc therefore keeps.
  void emulated(const std::string &how);
  /// Notes that the instruction is approximate and `function` stands for it.
  void approximatedBy(llvm::StringRef function);

  /// Counts all modifiers and arguments as used.
  void ignoreRest();
  /// Refuses unless `condition` holds.
  static void require(bool condition);
  /// Adds the function to the effects, and its call to the statement. Refuses if modifiers or
  /// arguments are left.
  void finish(Fixity fixity);

private:
  /// A register, a constant or an address among the arguments, and its parameter.
  struct Slot {
    const Argument *argument = nullptr;
    std::string name;
    /// What the call passes. Empty until it is read.
    std::optional<Expression> passed;
    /// The type that is written to it, or null.
    const Type *written = nullptr;
    /// The slot of the result that stands for this one.
    std::optional<std::size_t> sameAs;
  };
  enum class Memory : std::uint8_t { Untouched, Loaded, Ordered };

  void addSlots();
  Expression parameterFor(Slot &slot);
  /// An argument as the user's statement gives it.
  Expression passedValue(const Argument &argument, const Type &type);
  Expression passedAddress(const Argument &address, bool isShared);
  Expression passedUnread(const Argument &argument);
  [[nodiscard]] bool hasOneResult() const;
  void addParameters(cxx::Function &function, std::vector<Expression> &passed);

  const Statement &statement_;
  Registers &registers_;
  Effects &effects_;
  const TreeContext &tree_;
  std::vector<llvm::StringRef> modifiers_;
  std::vector<std::string> name_;
  std::vector<Argument> arguments_;
  std::vector<bool> isUsed_;
  std::vector<Slot> slots_;
  Body body_{""};
  /// The variable that holds a lone result.
  std::optional<Expression> result_;
  Memory memory_ = Memory::Untouched;
  bool allowsWider_ = false;
  bool usesCarry_ = false;
  bool isPacked_ = false;
};

} // namespace musaport::ptx
