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

} // namespace

Registers::Registers(const AsmStatement &statement, llvm::ArrayRef<OperandFacts> facts,
                     const OperandPlan &plan)
    : statement_(statement), facts_(facts) {
  for (const Token &token : statement.tokens)
    if (token.text().starts_with(Body::registerPrefix))
      body_.avoidName(token.text());
  for (std::size_t i = 0; i < statement.operands.size(); ++i)
    addOperand(i, plan);
}

void Registers::addOperand(std::size_t index, const OperandPlan &plan) {
  const AsmOperand &operand = statement_.operands[index];
  const std::string number = std::to_string(index);
  Expression users = cxx::operand(operand.printedAs, facts_[index].isPrimary);
  users.isSimplePlace =
      facts_[index].isPure &&
      llvm::none_of(operand.expression, [](const Token &token) { return token.is("?"); });
  const auto define = [&](Register &reg, const Type *from) {
    head_.push_back({cxx::Declaration{DeclarationKind::Variable, reg.type->cxxType(),
                                      reg.value.text, reinterpreted(users, from, *reg.type)}});
    reg.isDeclared = true;
  };
  if (operand.isTied()) {
    Register *output = find("%" + operand.constraint);
    if (output == nullptr || output->isDeclared)
      throw Refusal("its constraint \"" + operand.constraint + "\" names no output");
    scopes_.front()["%" + number] = output;
    define(*output, nullptr);
    return;
  }

  const Type &type = typeOfConstraint(operand.constraint);
  const Type *known = type.isInteger() ? facts_[index].declared : &type;
  Register &reg = registers_.emplace_back(Register{.type = &type,
                                                   .operand = index,
                                                   .isImmediate = operand.constraint == "n",
                                                   .isReadOnly = !operand.isOutput()});
  scopes_.front()["%" + number] = &reg;
  if (known != nullptr && known->width != type.width && !reg.isImmediate)
    throw Refusal("operand %" + number + " is " + known->reportedName() +
                  ", which does not fit \"" + operand.constraint + "\"");
  const bool isCopied = plan.copied.contains(index);
  if (plan.referenced.contains(index)) {
    const std::string name = body_.takeName((isCopied ? "to" : "") + number);
    head_.push_back({cxx::Declaration{DeclarationKind::Reference, std::nullopt, name, users}});
    users = cxx::variable(name);
  }
  reg.value = isCopied ? cxx::variable(body_.takeName(number)) : users;
  reg.held = known;
  if (!isCopied)
    return;
  if (!operand.isOutput()) {
    // A pointer stays one, so that the compiler still knows what it points into.
    head_.push_back(
        {cxx::Declaration{DeclarationKind::Constant, std::nullopt, reg.value.text, users}});
    return;
  }
  reg.held = &type;
  reg.isDeclared = false;
  reg.place = users;
  reg.placeType = known;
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
                                        .value = cxx::variable(body_.takeName(name)),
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

bool Registers::areSame(llvm::StringRef output, llvm::StringRef input) const {
  const Register *one = find(output);
  const Register *other = find(input);
  if (one == nullptr || other == nullptr || one == other)
    return one != nullptr && one == other;
  // After an earlier instruction, the output may no longer hold what the input did.
  return uses_.size() == 1 && one->operand && other->operand && one->type == other->type &&
         one->value.kind == Expression::Kind::Operand &&
         other->value.kind == Expression::Kind::Operand && facts_[*other->operand].isPure &&
         statement_.operands[*one->operand].isSpeltLike(statement_.operands[*other->operand]);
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

Expression Registers::read(llvm::StringRef name, const Type &type, bool allowsWider) {
  checked(name, type, allowsWider);
  return readAsItIs(name);
}

Expression Registers::readAsItIs(llvm::StringRef name) {
  Register &reg = *find(name);
  ensureDeclared(reg);
  if (reg.operand)
    uses_.back().read.push_back(*reg.operand);
  return reg.value;
}

void Registers::checkWrite(llvm::StringRef name, const Type &type, bool allowsWider) {
  if (checked(name, type, allowsWider).isReadOnly)
    throw Refusal("it writes to " + cite(name) + ", which is an input");
}

Registers::Register &Registers::noteWrite(llvm::StringRef name) {
  Register &reg = *find(name);
  if (reg.operand)
    uses_.back().written.push_back(*reg.operand);
  return reg;
}

void Registers::write(llvm::StringRef name, const Type &type, const Expression &value) {
  Register &reg = noteWrite(name);
  if (body_.isGuarded())
    ensureDeclared(reg);
  // An integer result converts to an enum or a pointer by itself; see Register in support/bits.h.
  Expression converted =
      reg.held == nullptr && type.isInteger() ? value : assigned(value, type, reg.held);
  if (std::exchange(reg.isDeclared, true))
    body_.assign(reg.value, std::move(converted));
  else
    body_.emit({cxx::Declaration{DeclarationKind::Variable, reg.type->cxxType(), reg.value.text,
                                 std::move(converted)}});
}

Expression Registers::place(llvm::StringRef name) {
  Register &reg = noteWrite(name);
  ensureDeclared(reg);
  return reg.value;
}

Expression Registers::carry(std::optional<Expression> initial) {
  if (!carry_)
    carry_ = newVariable(typeNamed("pred"), "carry", std::move(initial));
  return *carry_;
}

Expression Registers::newVariable(const Type &type, llvm::StringRef hint,
                                  std::optional<Expression> value) {
  const std::string name = body_.takeName(hint);
  head_.push_back(
      {cxx::Declaration{DeclarationKind::Variable, type.cxxType(), name, std::move(value)}});
  return cxx::variable(name);
}

void Registers::endInstruction(Reach reach, bool isFixed) {
  uses_.back().reach = reach;
  uses_.back().isGuarded = body_.isGuarded();
  uses_.emplace_back();
  hasFixedInstruction_ |= isFixed && !body_.isGuarded();
}

std::vector<cxx::Statement> Registers::finish(bool clobbersMemory) && {
  if (clobbersMemory && !hasFixedInstruction_)
    body_.fixInPlace();
  for (const Register &reg : registers_)
    if (reg.place && reg.isDeclared)
      body_.assign(*reg.place, assigned(reg.value, *reg.type, reg.placeType));
  llvm::append_range(head_, body_.statements());
  return std::move(head_);
}

} // namespace musaport::ptx
