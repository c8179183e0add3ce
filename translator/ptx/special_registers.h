#pragma once

#include "ptx/type.h"

namespace musaport::ptx {

/// One of PTX's predefined registers, such as %laneid.
struct SpecialRegister {
  enum class Kind : std::uint8_t { Exact, Cycles, Nanoseconds, OfCluster };

  Expression value;
  Kind kind = Kind::Exact;
};

/// Empty if there is no such register of this type, or it has no portable form.
std::optional<SpecialRegister> findSpecialRegister(llvm::StringRef name, const Type &type);

} // namespace musaport::ptx
