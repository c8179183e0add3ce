#include "ptx/registers.h"

#include "base/finding.h"
#include "ptx/program.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace musaport::ptx {
namespace {

/// nvcc gives "f" and "d" only floats and doubles, and the others any integer, enum or pointer.
const Type &typeOfConstraint(llvm::StringRef constraint) {
  const Type *type = findType(llvm::StringSwitch<llvm::StringRef>(constraint.ltrim("=+&"))
                                  .Case("h", "b16")
                                  .Case("r", "b32")
                                  .Cases({"l", "n"}, "b64")
                                  .Case("f", "f32")
                                  .Case("d", "f64")
                                  .Default(""));
  if (type == nullptr)
    throw Refusal("its constraint \"" + constraint.str() + "\" is not one of h, r, l, f, d and n");
  return *type;
}

using DeclarationKind = cxx::Declaration::Kind;

/// `value` as it is assigned to a place, whose type is null if only its size is known.
Expression assigned(const Expression &value, const Type &type, const Type *placeType) {
  if (placeType == nullptr)
    return call("bits", {value});
  return placeType->isInteger() && type.isInteger() ? value
                                                    : reinterpreted(value, &type, *placeType);
}

/// A barrier or a fence binds the compiler by itself.
bool needsCompilerBarrier(const cxx::Statement &neighbour) {
  return neighbour.ordering() == cxx::Ordering::None;
}

} // namespace

Registers::Registers(const AsmStatement &statement, llvm::ArrayRef<OperandFacts> facts,
                     const Plan &plan) {
  for (const Token &token : statement.tokens)
    usedNames_.insert(token.text());
  for (std::size_t i = 0; i < statement.operands.size(); ++i)
    addOperand(i, statement.operands[i], facts[i], plan);
}

void Registers::addOperand(std::size_t index, const AsmOperand &operand, const OperandFacts &facts,
                           const Plan &plan) {
  const std::string number = std::to_string(index);
  Expression users = cxx::operand(index, facts.isPrimary);
  const auto define = [&](Register &reg, const Type *from) {
    head_.push_back({cxx::Declaration{
        reg.isReadOnly ? DeclarationKind::Constant : DeclarationKind::Variable, reg.type->cxxType(),
        reg.value.text, reinterpreted(users, from, *reg.type)}});
    reg.isDeclared = true;
  };
  if (llvm::all_of(operand.constraint, llvm::isDigit)) {
    Register *output = find("%" + operand.constraint);
    if (output == nullptr || output->isDeclared)
      throw Refusal("its constraint \"" + operand.constraint + "\" names no output");
    scopes_.front()["%" + number] = output;
    define(*output, nullptr);
    return;
  }

  const Type &type = typeOfConstraint(operand.constraint);
  const Type *known = type.isInteger() ? facts.declared : &type;
  Register &reg = registers_.emplace_back(Register{
      .type = &type, .isImmediate = operand.constraint == "n", .isReadOnly = !operand.isOutput()});
  scopes_.front()["%" + number] = &reg;
  if (known != nullptr && known->width != type.width && !reg.isImmediate)
    throw Refusal("operand %" + number + " is " + known->reportedName() +
                  ", which does not fit \"" + operand.constraint + "\"");
  if (plan.referenced.contains(index)) {
    const std::string name = freshName("place" + number, usedNames_);
    head_.push_back({cxx::Declaration{DeclarationKind::Reference, std::nullopt, name, users}});
    users = cxx::variable(name);
  }
  if (!plan.copied.contains(index)) {
    reg.value = users;
    reg.held = known;
    return;
  }
  reg.value = cxx::variable(freshName((operand.isOutput() ? "out" : "in") + number, usedNames_));
  reg.held = &type;
  if (!operand.isOutput() && type.is("b64")) {
    // A pointer stays one, so that the compiler still knows what it points into.
    head_.push_back(
        {cxx::Declaration{DeclarationKind::Constant, std::nullopt, reg.value.text, users}});
    reg.held = known;
    return;
  }
  reg.isDeclared = false;
  if (operand.isOutput()) {
    reg.place = users;
    reg.placeType = known;
  }
  if (!llvm::StringRef(operand.constraint).contains('='))
    define(reg, known);
}

void Registers::closeScope() {
  if (scopes_.size() > 1)
    scopes_.pop_back();
}

void Registers::declareShared(llvm::StringRef name, const Type &type, const std::string &variable) {
  scopes_.back()[name] = &registers_.emplace_back(
      Register{.type = &type, .value = cxx::variable(variable), .held = &type});
}

void Registers::declare(llvm::StringRef name, const Type &type) {
  scopes_.back()[name] =
      &registers_.emplace_back(Register{.type = &type,
                                        .value = cxx::variable(freshName(name, usedNames_)),
                                        .held = &type,
                                        .isDeclared = false});
}

Registers::Register *Registers::find(llvm::StringRef name) const {
  for (const auto &scope : llvm::reverse(scopes_))
    if (Register *reg = scope.lookup(name))
      return reg;
  return nullptr;
}

bool Registers::isImmediate(llvm::StringRef name) const {
  return has(name) && find(name)->isImmediate;
}

unsigned Registers::widthOf(llvm::StringRef name) const {
  if (!has(name))
    throw Refusal(cite(name) + " is not a register of this statement");
  return find(name)->type->width;
}

Registers::Register &Registers::checked(llvm::StringRef name, const Type &type, bool allowsWider) {
  const unsigned width = widthOf(name);
  Register &reg = *find(name);
  if (reg.isImmediate ? !type.isInteger() : !areCompatible(*reg.type, type, allowsWider))
    throw Refusal(cite(name) + " is " +
                  (reg.isImmediate ? "an integer constant" : reg.type->reportedName()) +
                  ", which is not compatible with " + type.reportedName() +
                  (width == type.width || reg.isImmediate ? "" : " (their widths differ)"));
  return reg;
}

void Registers::ensureDeclared(Register &reg) {
  if (std::exchange(reg.isDeclared, true))
    return;
  cxx::Declaration declaration{.type = reg.type->cxxType(), .name = reg.value.text};
  // Code counts on an output keeping its value where a predicate skips the write.
  if (reg.place)
    declaration.value = reinterpreted(*reg.place, reg.placeType, *reg.type);
  head_.push_back({std::move(declaration)});
}

Expression Registers::read(llvm::StringRef name, const Type &type, const Type &readAs,
                           bool allowsWider) {
  Register &reg = checked(name, type, allowsWider);
  if (reg.isImmediate && (reg.held == nullptr || reg.held->heldAs != readAs.heldAs))
    return cxx::cast(readAs.cxxType(), reg.value);
  ensureDeclared(reg);
  return reinterpreted(reg.value, reg.held, readAs);
}

Expression Registers::readAddress(llvm::StringRef name) {
  Register &reg = checked(name, typeNamed("u64"), false);
  ensureDeclared(reg);
  return reg.value;
}

void Registers::write(llvm::StringRef name, const Type &type, const Expression &value,
                      bool allowsWider) {
  Register &reg = checked(name, type, allowsWider);
  if (reg.isReadOnly)
    throw Refusal("it writes to " + cite(name) + ", which is an input");
  if (!guards_.empty())
    ensureDeclared(reg);
  Expression converted = assigned(value, type, reg.held);
  if (std::exchange(reg.isDeclared, true))
    emit({cxx::Assignment{reg.value, std::move(converted)}});
  else
    emit({cxx::Declaration{DeclarationKind::Variable, reg.type->cxxType(), reg.value.text,
                           std::move(converted)}});
}

Expression Registers::carry(std::optional<Expression> initial) {
  if (!carry_)
    carry_ = newVariable(typeNamed("pred"), "carry", std::move(initial));
  return *carry_;
}

Expression Registers::newVariable(const Type &type, llvm::StringRef hint,
                                  std::optional<Expression> value) {
  const std::string name = freshName(hint, usedNames_);
  head_.push_back(
      {cxx::Declaration{DeclarationKind::Variable, type.cxxType(), name, std::move(value)}});
  return cxx::variable(name);
}

void Registers::assign(Expression variable, Expression value) {
  emit({cxx::Assignment{std::move(variable), std::move(value)}});
}

std::string freshName(llvm::StringRef hint, llvm::StringSet<> &used) {
  std::string stem = "__ptx_";
  llvm::copy_if(hint.ltrim("_%$"), std::back_inserter(stem),
                [](char c) { return llvm::isAlnum(c) || c == '_'; });
  std::string name = stem;
  for (std::size_t i = 2; !used.insert(name).second; ++i)
    name = stem + "_" + std::to_string(i);
  return name;
}

Expression Registers::let(std::optional<cxx::TypeName> type, llvm::StringRef hint,
                          Expression value) {
  const std::string name = freshName(hint, usedNames_);
  emit({cxx::Declaration{DeclarationKind::Constant, std::move(type), name, std::move(value)}});
  return cxx::variable(name);
}

void Registers::evaluate(Expression value, cxx::Ordering ordering) {
  emit({cxx::Evaluation{std::move(value), ordering}});
}

void Registers::emit(cxx::Statement statement) {
  (guards_.empty() ? body_ : guards_.back().body).push_back(std::move(statement));
}

void Registers::beginIf(Expression condition) {
  guards_.push_back({.condition = std::move(condition)});
}

void Registers::beginWhile(Expression condition) {
  guards_.push_back({.condition = std::move(condition), .repeats = true});
}

void Registers::endGuard() {
  cxx::Guarded guarded = std::move(guards_.back());
  guards_.pop_back();
  emit({std::move(guarded)});
}

std::vector<cxx::Statement> Registers::finish(bool isFixedInPlace) && {
  const cxx::Statement barrier{
      cxx::Evaluation{call("compiler_barrier"), cxx::Ordering::CompilerBarrier}};
  if (isFixedInPlace && !body_.empty() && needsCompilerBarrier(body_.front()))
    head_.push_back(barrier);
  if (isFixedInPlace && (body_.empty() || needsCompilerBarrier(body_.back())))
    emit(barrier);
  for (const Register &reg : registers_)
    if (reg.place && reg.isDeclared)
      emit({cxx::Assignment{*reg.place, assigned(reg.value, *reg.type, reg.placeType)}});
  llvm::append_range(head_, body_);
  return std::move(head_);
}

} // namespace musaport::ptx
