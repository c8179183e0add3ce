#pragma once

#include "ptx/instruction.h"

namespace musaport::ptx {

void emitFence(Instruction &ins, llvm::StringRef scope);

/// What all instructions that reach memory share: an address, an order and a scope.
class Access {
public:
  /// Takes the instruction's modifiers for them, and reads the argument at `addressIndex`. Of two
  /// state spaces, it takes the first.
  Access(Instruction &ins, std::size_t addressIndex);

  /// The same access, but to the address that another argument has.
  [[nodiscard]] Access inSameSpace(std::size_t addressIndex) const;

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
};

} // namespace musaport::ptx
