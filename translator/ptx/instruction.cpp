#include "ptx/instruction.h"

#include "base/finding.h"
#include "ptx/constant.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace musaport::ptx {

Instruction::Instruction(const Statement &statement, Registers &registers, Effects &effects,
                         const TreeContext &tree)
    : statement_(statement), registers_(registers), effects_(effects), tree_(tree),
      arguments_(parseArguments(statement.arguments)), isUsed_(arguments_.size()) {
  llvm::append_range(modifiers_, llvm::drop_begin(llvm::split(statement.name, '.')));
  // The support headers have functions whose names start with `barrier_`.
  name_.push_back(opcode() == "barrier" ? "bar" : opcode().str());
  for (const llvm::StringRef modifier : modifiers_)
    name_.push_back(llvm::join(llvm::split(modifier, "::"), "_"));
  body_.avoidName("carry");
  addSlots();
}

llvm::StringRef Instruction::takeOneOf(std::initializer_list<llvm::StringRef> modifiers) {
  const auto found = std::ranges::find_first_of(modifiers_, modifiers);
  if (found == modifiers_.end())
    return {};
  const llvm::StringRef modifier = *found;
  modifiers_.erase(found);
  return modifier;
}

llvm::StringRef Instruction::requireOneOf(std::initializer_list<llvm::StringRef> modifiers) {
  const llvm::StringRef modifier = takeOneOf(modifiers);
  require(!modifier.empty());
  return modifier;
}

llvm::StringRef Instruction::takeStartingWith(llvm::StringRef prefix) {
  const auto found = llvm::find_if(
      modifiers_, [&](llvm::StringRef modifier) { return modifier.starts_with(prefix); });
  return found != modifiers_.end() ? takeOneOf({*found}) : "";
}

void Instruction::omitFromName(std::initializer_list<llvm::StringRef> modifiers) {
  std::erase_if(name_,
                [&](const std::string &word) { return llvm::is_contained(modifiers, word); });
}

bool Instruction::takeAll(llvm::StringRef prefix) {
  return std::erase_if(modifiers_,
                       [&](llvm::StringRef modifier) { return modifier.starts_with(prefix); }) > 0;
}

const Type *Instruction::peekType() const {
  for (const llvm::StringRef modifier : modifiers_)
    if (const Type *type = findType(modifier))
      return type;
  return nullptr;
}

const Type &Instruction::takeType(std::initializer_list<llvm::StringRef> allowed) {
  const Type *type = peekType();
  if (type == nullptr || (allowed.size() != 0 && !type->isOneOf(allowed)))
    throw Refusal("it has no portable form for this type");
  take(type->name);
  return *type;
}

std::string Instruction::takeRounding() {
  const llvm::StringRef mode = takeOneOf({"rn", "rz", "rm", "rp"});
  return llvm::StringSwitch<std::string>(mode)
      .Case("rm", "rd")
      .Case("rp", "ru")
      .Default(mode.str());
}

const Argument &Instruction::operator[](std::size_t index) {
  if (index >= size())
    throw Refusal("it has too few operands");
  isUsed_[index] = true;
  return arguments_[index];
}

std::vector<Expression> Instruction::sources(const Type &type, std::size_t count) {
  std::vector<Expression> values;
  for (std::size_t i = 1; i <= count; ++i)
    values.push_back(read(i, type));
  return values;
}

void Instruction::ignoreRest() {
  modifiers_.clear();
  isUsed_.assign(size(), true);
}

std::optional<std::uint64_t> Instruction::literal(std::size_t index) {
  const Argument &argument = (*this)[index];
  return argument.kind == Argument::Kind::Constant ? integerValue(argument.text) : std::nullopt;
}

void Instruction::remark(std::string message, Remark::Kind kind) {
  effects_.remarks.push_back(
      {kind, statement_.name, cite(statement_.name) + " " + std::move(message)});
}

void Instruction::emulated(const std::string &how) {
  effects_.keepsAsmOnNvidia = true;
  remark("is emulated " + how, Remark::Kind::Emulation);
}

void Instruction::approximatedBy(llvm::StringRef function) {
  remark("is approximate and becomes " + function.str() +
             ", so results can differ in their last bits",
         Remark::Kind::Precision);
}

void Instruction::require(bool condition) {
  if (!condition)
    throw Refusal("this form of it has no lowering");
}

} // namespace musaport::ptx
