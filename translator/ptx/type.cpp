#include "ptx/type.h"

#include "ptx/program.h"

#include "llvm/ADT/STLExtras.h"

#include <array>

namespace musaport::ptx {
namespace {

using enum Type::Kind;

constexpr std::array<Type, 27> types{{
    {"pred", Predicate, 1, "pred"}, {"s8", Signed, 8, "s8"},         {"s16", Signed, 16, "s16"},
    {"s32", Signed, 32, "s32"},     {"s64", Signed, 64, "s64"},      {"u8", Unsigned, 8, "u8"},
    {"u16", Unsigned, 16, "u16"},   {"u32", Unsigned, 32, "u32"},    {"u64", Unsigned, 64, "u64"},
    {"b8", Typeless, 8, "u8"},      {"b16", Typeless, 16, "u16"},    {"b32", Typeless, 32, "u32"},
    {"b64", Typeless, 64, "u64"},   {"f16", Float, 16, "f16"},       {"f16x2", Float, 32, "f16x2"},
    {"bf16", Float, 16, "bf16"},    {"bf16x2", Float, 32, "bf16x2"}, {"tf32", Float, 32, "f32"},
    {"f32", Float, 32, "f32"},      {"f32x2", Float, 64, "f32x2"},   {"f64", Float, 64, "f64"},
    {"e4m3x2", Float, 16, "u16"},   {"e5m2x2", Float, 16, "u16"},    {"e2m3x2", Float, 16, "u16"},
    {"e3m2x2", Float, 16, "u16"},   {"e2m1x2", Float, 8, "u8"},      {"ue8m0x2", Float, 16, "u16"},
}};

} // namespace

bool Type::isOneOf(std::initializer_list<llvm::StringRef> names) const {
  return llvm::is_contained(names, name);
}

std::string Type::reportedName() const {
  return name.starts_with("f") ? "fp" + name.drop_front().str() : name.str();
}

const Type *findType(llvm::StringRef name) {
  const auto *found = llvm::find_if(types, [&](const Type &type) { return type.is(name); });
  return found != types.end() ? found : nullptr;
}

const Type &typeNamed(llvm::StringRef name) {
  if (const Type *type = findType(name))
    return *type;
  throw Refusal("C++ has no type for ." + name.str());
}

const Type &integerType(bool isSigned, unsigned width) {
  return typeNamed((isSigned ? "s" : "u") + std::to_string(width));
}

Expression bitsAs(const Type &type, Expression value) {
  return call(type.heldAs, {std::move(value)});
}

Expression reinterpreted(Expression value, const Type *from, const Type &to) {
  return from != nullptr && from->heldAs == to.heldAs ? value : bitsAs(to, std::move(value));
}

bool areCompatible(const Type &reg, const Type &operand, bool allowsWider) {
  if (reg.kind == Predicate || operand.kind == Predicate)
    return reg.kind == operand.kind;
  const bool widthFits = reg.width == operand.width || (allowsWider && reg.width > operand.width);
  // PTX holds a pair of halves in a plain word, and lets integer instructions write it.
  return widthFits && (reg.kind == Typeless || operand.kind == Typeless || reg.is(operand.name) ||
                       ((reg.isInteger() || reg.is("f16x2")) && operand.isInteger()));
}

} // namespace musaport::ptx
