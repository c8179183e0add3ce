#pragma once

#include "ptx/lower.h"
#include "ptx/program.h"
#include "ptx/registers.h"

namespace musaport::ptx {

/// What the instructions of one statement add up to, beside its C++.
struct Effects {
  std::vector<Remark> remarks;
  /// A volatile statement must keep this access in its place.
  bool hasWeakAccess = false;
  bool keepsAsmOnNvidia = false;
};

/// One instruction while it is lowered. Its row takes the modifiers that it knows, and any that is
/// left refuses the statement. Everything throws Refusal.
class Instruction {
public:
  Instruction(const Statement &statement, Registers &registers, Effects &effects,
              const TreeContext &tree);

  [[nodiscard]] llvm::StringRef opcode() const { return statement_.opcode(); }
  [[nodiscard]] Registers &registers() const { return registers_; }
  [[nodiscard]] Effects &effects() const { return effects_; }

  [[nodiscard]] const TreeContext &tree() const { return tree_; }

  [[nodiscard]] bool has(llvm::StringRef modifier) const {
    return llvm::is_contained(modifiers_, modifier);
  }
  bool take(llvm::StringRef modifier) { return !takeOneOf({modifier}).empty(); }
  /// Empty if it has none of them.
  llvm::StringRef takeOneOf(std::initializer_list<llvm::StringRef> modifiers);
  llvm::StringRef requireOneOf(std::initializer_list<llvm::StringRef> modifiers);
  /// Takes each modifier that starts with `prefix`, and says whether there was any.
  bool takeAll(llvm::StringRef prefix);
  /// The first type that is left, or null.
  [[nodiscard]] const Type *peekType() const;
  /// Takes it. If `allowed` is not empty, it must be one of them.
  const Type &takeType(std::initializer_list<llvm::StringRef> allowed = {});
  /// The suffix of the Math API's functions for .rn, .rz, .rm or .rp: "rn", "rz", "rd", "ru" or "".
  std::string takeRounding();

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
  /// The value of a literal argument.
  std::optional<std::uint64_t> literal(std::size_t index);
  void write(const Type &type, const Expression &value) { write((*this)[0], type, value); }
  void write(const Argument &argument, const Type &type, const Expression &value);
  /// From here on, registers may be wider than their operands.
  void allowWiderRegisters() { allowsWider_ = true; }

  Expression let(const Type &type, llvm::StringRef hint, Expression value) {
    return registers_.let(type.cxxType(), hint, std::move(value));
  }
  void remark(std::string message, Remark::Kind kind = Remark::Kind::Difference);
  /// Notes that the lowering is much slower than the instruction, which nvcc therefore keeps.
  void emulated(const std::string &how);
  /// Notes that the instruction is approximate and `function` stands for it.
  void approximatedBy(llvm::StringRef function);

  /// Counts all modifiers and arguments as used.
  void ignoreRest();
  /// Refuses unless `condition` holds.
  static void require(bool condition);
  /// Refuses if modifiers or arguments are left.
  void finish() const;

private:
  Expression readAs(const Argument &argument, const Type &type, const Type &as);

  const Statement &statement_;
  Registers &registers_;
  Effects &effects_;
  const TreeContext &tree_;
  std::vector<llvm::StringRef> modifiers_;
  std::vector<Argument> arguments_;
  std::vector<bool> isUsed_;
  bool allowsWider_ = false;
};

} // namespace musaport::ptx
