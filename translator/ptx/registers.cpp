#include "ptx/registers.h"

#include "base/finding.h"
#include "ptx/expression.h"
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

/// `place` is the user's, and `placeType` null if only its size is known.
std::string assignment(const std::string &place, const Type *placeType, const std::string &value,
                       const Type &type) {
  if (placeType == nullptr)
    return fill("$0 = ~bits($1);", {place, value});
  const bool converts = placeType->isInteger() && type.isInteger();
  return fill("$0 = $1;", {place, converts ? value : reinterpreted(value, &type, *placeType)});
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
  std::string text = facts.isPrimary ? placeholder(index) : "(" + placeholder(index) + ")";
  const auto define = [&](Register &reg, const Type *from) {
    head_.push_back(fill((reg.isReadOnly ? "const " : "") + reg.type->cType.str() + " $0 = $1;",
                         {reg.text, reinterpreted(text, from, *reg.type)}));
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
    const std::string name = freshName("place" + number);
    head_.push_back(fill("auto &$0 = $1;", {name, text}));
    text = name;
  }
  if (!plan.copied.contains(index)) {
    reg.text = text;
    reg.held = known;
    reg.isOperandItself = true;
    return;
  }
  reg.text = freshName((operand.isOutput() ? "out" : "in") + number);
  reg.held = &type;
  if (!operand.isOutput() && type.is("b64")) {
    // A pointer stays one, so that the compiler still knows what it points into.
    head_.push_back(fill("const auto $0 = $1;", {reg.text, text}));
    reg.held = known;
    return;
  }
  reg.isDeclared = false;
  if (operand.isOutput()) {
    reg.place = text;
    reg.placeType = known;
  }
  if (!llvm::StringRef(operand.constraint).contains('='))
    define(reg, known);
}

void Registers::closeScope() {
  if (scopes_.size() == 1)
    throw Refusal("it closes a brace that another statement opens");
  scopes_.pop_back();
}

void Registers::declare(llvm::StringRef name, const Type &type) {
  scopes_.back()[name] = &registers_.emplace_back(
      Register{.type = &type, .text = freshName(name), .held = &type, .isDeclared = false});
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
  // Code counts on an output keeping its value where a predicate skips the write.
  const bool keepsValue = !reg.place.empty();
  head_.push_back(fill(reg.type->cType.str() + (keepsValue ? " $0 = $1;" : " $0{};"),
                       {reg.text, reinterpreted(reg.place, reg.placeType, *reg.type)}));
}

std::string Registers::read(llvm::StringRef name, const Type &type, const Type &readAs,
                            bool allowsWider) {
  Register &reg = checked(name, type, allowsWider);
  if (reg.isImmediate && (reg.held == nullptr || reg.held->cType != readAs.cType))
    return fill("static_cast<" + readAs.cType.str() + ">($0)", {reg.text});
  ensureDeclared(reg);
  return reinterpreted(reg.text, reg.held, readAs);
}

std::string Registers::readAddress(llvm::StringRef name) {
  Register &reg = checked(name, typeNamed("u64"), false);
  ensureDeclared(reg);
  return reg.text;
}

void Registers::write(llvm::StringRef name, const Type &type, const std::string &value,
                      bool allowsWider) {
  Register &reg = checked(name, type, allowsWider);
  if (reg.isReadOnly)
    throw Refusal("it writes to " + cite(name) + ", which is an input");
  if (!condition_.empty())
    ensureDeclared(reg);
  const std::string declaration =
      std::exchange(reg.isDeclared, true) ? "" : reg.type->cType.str() + " ";
  emit(declaration + assignment(reg.text, reg.held, value, type));
}

std::string Registers::carry(bool isWritten) {
  if (carry_.empty() && (!isWritten || !condition_.empty()))
    throw Refusal("it takes the carry flag from another statement");
  if (carry_.empty())
    head_.push_back("bool " + (carry_ = freshName("carry")) + " = false;");
  return carry_;
}

std::string Registers::freshName(llvm::StringRef hint) {
  std::string stem = "ptx_";
  llvm::copy_if(hint.ltrim("_%$"), std::back_inserter(stem),
                [](char c) { return llvm::isAlnum(c) || c == '_'; });
  std::string name = stem;
  for (std::size_t i = 2; !usedNames_.insert(name).second; ++i)
    name = stem + "_" + std::to_string(i);
  return name;
}

std::string Registers::let(llvm::StringRef cType, llvm::StringRef hint, const std::string &value) {
  std::string name = freshName(hint);
  emit(fill("const " + cType.str() + " $0 = $1;", {name, value}));
  return name;
}

void Registers::beginIf(std::string condition) {
  condition_ = std::move(condition);
  conditionalFrom_ = body_.size();
}

void Registers::endIf() {
  const auto first = body_.begin() + static_cast<std::ptrdiff_t>(conditionalFrom_);
  const bool needsBraces = body_.end() - first != 1;
  std::for_each(first, body_.end(), [](std::string &line) { line.insert(0, "  "); });
  body_.insert(first, fill(needsBraces ? "if ($0) {" : "if ($0)", {std::exchange(condition_, "")}));
  if (needsBraces)
    emit("}");
}

std::vector<std::string> Registers::finish(llvm::StringRef before, llvm::StringRef after) && {
  if (scopes_.size() > 1)
    throw Refusal("it opens a brace that another statement closes");
  if (!before.empty())
    head_.push_back(before.str());
  if (!after.empty())
    emit(after.str());
  for (const Register &reg : registers_)
    if (!reg.place.empty() && reg.isDeclared)
      emit(assignment(reg.place, reg.placeType, reg.text, *reg.type));
  llvm::append_range(head_, body_);
  return std::move(head_);
}

} // namespace musaport::ptx
