#pragma once

#include "ptx/cxx.h"

#include <cstdint>
#include <string>

namespace musaport::ptx {

using cxx::call;
using cxx::Expression;
using cxx::literal;
using cxx::number;
using cxx::truth;

/// A PTX type, and the C++ type that holds its values.
struct Type {
  enum class Kind : std::uint8_t { Signed, Unsigned, Typeless, Float, Predicate };

  llvm::StringRef name;
  Kind kind;
  unsigned width;
  /// The PTX type that names its C++ type: "u32" for b32. The support headers have a function of
  /// that name, which reads any bits as that type.
  llvm::StringRef heldAs;

  [[nodiscard]] cxx::TypeName cxxType() const { return {heldAs.str()}; }
  [[nodiscard]] bool is(llvm::StringRef other) const { return name == other; }
  [[nodiscard]] bool isOneOf(std::initializer_list<llvm::StringRef> names) const;
  [[nodiscard]] bool isInteger() const { return kind < Kind::Float; }
  [[nodiscard]] bool isSigned() const { return kind == Kind::Signed; }
  [[nodiscard]] bool isHalf() const { return isOneOf({"f16", "f16x2", "bf16", "bf16x2"}); }
  [[nodiscard]] bool isBfloat() const { return name.starts_with("bf16"); }
  [[nodiscard]] bool isPair() const { return name.ends_with("x2"); }
  /// As reports name number formats: fp32 for f32.
  [[nodiscard]] std::string reportedName() const;
};

/// Null if there is none.
const Type *findType(llvm::StringRef name);
/// The type of this name, which must exist.
const Type &typeNamed(llvm::StringRef name);
const Type &integerType(bool isSigned, unsigned width);

/// The bits of `value` as a `type`: cut to fit, or extended by the sign if it has one.
Expression bitsAs(const Type &type, Expression value);
/// The same, but `value` itself if `from`, its type where that is known, is held like `to`.
Expression reinterpreted(Expression value, const Type *from, const Type &to);

/// Whether a register may stand for an operand: their widths are equal, and so are their kinds,
/// unless both are integers or one is typeless. ld, st and cvt also take wider registers.
bool areCompatible(const Type &reg, const Type &operand, bool allowsWider);

} // namespace musaport::ptx
