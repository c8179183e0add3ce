#pragma once

#include "ptx/instruction.h"

namespace musaport::ptx {

void emitFence(Instruction &ins, llvm::StringRef scope);

/// What all instructions that reach memory share: an address, an order and a scope.
class Access {
public:
  /// Bulk copies and mbarrier spell a block's own shared memory as that of its cluster too. Other
  /// instructions do so only to reach another block's.
  enum class Spaces : std::uint8_t { OwnBlock, WithCluster };

  /// Takes the instruction's modifiers for them, and reads the argument at `addressIndex`. Of two
  /// state spaces, it takes the first.
  Access(Instruction &ins, std::size_t addressIndex, Spaces spaces = Spaces::OwnBlock);

  /// The same access, but to the address that another argument has.
  [[nodiscard]] Access inSameSpace(std::size_t addressIndex) const;

  /// Evaluates the address now, for several accesses.
  void holdAddress() { base_ = ins_.registers().let(std::nullopt, "address", base_); }
  /// A pointer to a `type`, `further` bytes after the address.
  [[nodiscard]] Expression pointer(const cxx::TypeName &type, unsigned further = 0) const;

  [[nodiscard]] bool isAtomic() const { return !order.empty() && order != "weak"; }
  void fenceBefore() const;
  void fenceAfter() const;

  llvm::StringRef order;
  llvm::StringRef scope;
  bool isShared = false;

private:
  void readAddress(const Argument &address);

  Instruction &ins_;
  Expression base_;
  std::optional<Expression> offset_;
};

} // namespace musaport::ptx
