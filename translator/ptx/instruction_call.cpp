// The parameters of an instruction's function, and the call that passes its arguments.

#include "base/finding.h"
#include "ptx/constant.h"
#include "ptx/instruction.h"
#include "ptx/special_registers.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::ptx {
namespace {

bool isSink(const Argument &argument) {
  return argument.text == "_";
}

/// The C++ type of a result. PTX keeps the 16-bit and smaller floats in integer registers.
const Type &returnedAs(const Type &type) {
  return type.isHalf() || type.is("f32x2") ? integerType(false, type.width)
                                           : typeNamed(type.heldAs);
}

} // namespace

void Instruction::addSlots() {
  constexpr llvm::StringLiteral letters = "dabcefghijk";
  for (auto [index, argument] : llvm::enumerate(arguments_)) {
    const auto add = [&](Argument &leaf, const std::string &hint) {
      leaf.slot = slots_.size();
      slots_.push_back({&leaf, body_.takeName(hint)});
    };
    const std::string letter(1, letters[std::min(index, letters.size() - 1)]);
    if (argument.kind == Argument::Kind::Address)
      add(argument, "address");
    else if (argument.parts.empty())
      add(argument, letter);
    else
      for (auto [place, part] : llvm::enumerate(argument.parts))
        add(part, argument.kind != Argument::Kind::Tensor ? letter + std::to_string(place)
                  : place == 0                            ? "map"
                                                          : "x" + std::to_string(place - 1));
  }
}

Expression Instruction::parameterFor(Slot &slot) {
  return cxx::variable(slots_[slot.sameAs.value_or(slot.argument->slot)].name);
}

Expression Instruction::passedValue(const Argument &argument, const Type &type) {
  require(type.kind == Type::Kind::Predicate || !argument.isNegated);
  if (argument.kind == Argument::Kind::Constant && llvm::is_contained(argument.text, '%')) {
    require(type.isInteger());
    return computedConstant(argument.text, [&](llvm::StringRef name) {
      if (!registers_.isImmediate(name))
        throw Refusal("it computes with " + cite(name) + ", which is no constant");
      return cxx::cast({"s64"}, registers_.read(name, typeNamed("s64"), false));
    });
  }
  if (argument.kind == Argument::Kind::Constant)
    return constant(argument.text, type);
  if (registers_.has(argument.text)) {
    const Expression value = registers_.read(argument.text, type, allowsWider_);
    return argument.isNegated ? !value : value;
  }
  const std::optional<SpecialRegister> special = findSpecialRegister(argument.text, type);
  if (!special && argument.text.size() > 1 && argument.text[0] == '%' &&
      llvm::isAlpha(argument.text[1]))
    throw Refusal("the register " + cite(argument.text) + " has no portable form");
  if (!special)
    throw Refusal(cite(argument.text) + " is not a register of this statement");
  effects_.keepsAsmOnNvidia |= special->kind != SpecialRegister::Kind::Exact;
  if (special->kind == SpecialRegister::Kind::OfCluster)
    emulated(forClustersOfOne.str());
  else if (special->kind == SpecialRegister::Kind::Cycles)
    remark("reads clock64(), whose cycles differ from NVIDIA's");
  else if (special->kind == SpecialRegister::Kind::Nanoseconds)
    remark("reads clock64(), which counts cycles and not nanoseconds, and may differ between "
           "multiprocessors");
  return special->value;
}

Expression Instruction::passedAddress(const Argument &address, bool isShared) {
  const bool hasBrackets = address.kind == Argument::Kind::Address;
  const Argument &base = hasBrackets ? address.parts.front() : address;
  const bool isNarrow = isShared && registers_.widthOf(base.text) != 64;
  Expression value = registers_.read(base.text, integerType(false, isNarrow ? 32 : 64), false);
  if (!hasBrackets || address.parts.size() == 1)
    return value;
  const Argument &offset = address.parts.back();
  require(offset.kind == Argument::Kind::Constant || registers_.isImmediate(offset.text));
  return call("offset", {value, passedValue(offset, typeNamed("s32"))});
}

/// What the body does not read is still evaluated, as the asm statement did.
Expression Instruction::passedUnread(const Argument &argument) {
  const Argument &leaf = argument.parts.empty() ? argument : argument.parts.front();
  if (registers_.has(leaf.text))
    return registers_.readAsItIs(leaf.text);
  if (leaf.kind != Argument::Kind::Constant || llvm::is_contained(leaf.text, '%'))
    return number(0);
  return constant(leaf.text, typeNamed(integerValue(leaf.text) ? "s32" : "f32"));
}

Expression Instruction::read(const Argument &argument, const Type &type) {
  require(argument.parts.empty());
  Slot &slot = slots_[argument.slot];
  if (!slot.passed)
    slot.passed = passedValue(argument, type);
  return type.kind == Type::Kind::Predicate ? parameterFor(slot) : bitsAs(type, parameterFor(slot));
}

Expression Instruction::readWrapping(std::size_t index, const Type &type) {
  Expression value = read(index, type);
  return bitsAs(integerType(false, std::max(type.width, 32U)), std::move(value.arguments[0]));
}

Expression Instruction::readAddress(const Argument &argument, bool isShared) {
  require(argument.kind == Argument::Kind::Address || argument.kind == Argument::Kind::Name);
  Slot &slot = slots_[argument.slot];
  if (!slot.passed)
    slot.passed = passedAddress(argument, isShared);
  return parameterFor(slot);
}

Expression Instruction::carry() {
  usesCarry_ = true;
  return cxx::variable("carry");
}

bool Instruction::hasOneResult() const {
  return !isPacked_ && arguments_[0].parts.size() <= 1;
}

void Instruction::write(const Argument &argument, const Type &type, const Expression &value) {
  require(argument.kind == Argument::Kind::Name && !argument.isNegated);
  Slot &slot = slots_[argument.slot];
  slot.written = &type;
  if (!isSink(argument))
    registers_.checkWrite(argument.text, type, allowsWider_);
  const Type &held = returnedAs(type);
  if (hasOneResult()) {
    const bool isPlain = held.kind == Type::Kind::Predicate || held.kind == Type::Kind::Float;
    body_.emit({cxx::Declaration{cxx::Declaration::Kind::Constant, held.cxxType(), slot.name,
                                 isPlain ? value : bitsAs(held, value)}});
    result_ = cxx::variable(slot.name);
  } else {
    body_.evaluate(call("write", {cxx::variable(slot.name), value}));
  }
}

void Instruction::mayAccumulateInPlace(std::size_t index) {
  const std::vector<Argument> &results = (*this)[0].parts;
  const std::vector<Argument> &sums = (*this)[index].parts;
  if (results.size() < 2 ||
      !std::ranges::equal(results, sums, [&](const Argument &one, const Argument &other) {
        return registers_.areSame(one.text, other.text);
      }))
    return;
  for (const auto [result, sum] : llvm::zip_equal(results, sums)) {
    slots_[sum.slot].sameAs = result.slot;
    slots_[sum.slot].passed = number(0);
  }
}

Expression Instruction::packParameters() {
  isPacked_ = true;
  result_.reset();
  body_.statements().clear();
  return cxx::variable("operands...");
}

void Instruction::addParameters(cxx::Function &function, std::vector<Expression> &passed) {
  for (Slot &slot : slots_) {
    const Argument &argument = *slot.argument;
    if (slot.sameAs || (slot.written != nullptr && hasOneResult()))
      continue;
    const bool isResult = slot.written != nullptr;
    function.parameters.push_back({slot.name, isResult});
    passed.push_back(!isResult          ? (slot.passed ? *slot.passed : passedUnread(argument))
                     : isSink(argument) ? call("sink")
                                        : registers_.place(argument.text));
  }
  if (usesCarry_) {
    function.parameters.push_back({"carry", true});
    passed.push_back(registers_.carry());
  }
  if (isPacked_)
    function.parameters.clear();
  function.takesPack = isPacked_;
}

void Instruction::finish(Fixity fixity) {
  if (!modifiers_.empty())
    throw Refusal("its modifier " + cite("." + modifiers_.front().str()) +
                  " has no portable form here");
  if (llvm::is_contained(isUsed_, false))
    throw Refusal("it has too many operands");

  if (llvm::any_of(body_.statements(), [](const cxx::Statement &each) {
        return each.ordering() != cxx::Ordering::None;
      }))
    accessesMemory();
  if (memory_ == Memory::Loaded && fixity == Fixity::Free)
    nameVariant("movable");
  if (memory_ == Memory::Untouched && fixity == Fixity::ClobbersMemory)
    nameVariant("ordered");
  const bool isFixed = memory_ == Memory::Ordered || fixity == Fixity::ClobbersMemory ||
                       (memory_ == Memory::Loaded && fixity == Fixity::Volatile);
  if (isFixed)
    body_.fixInPlace();

  cxx::Function function{.name = llvm::join(name_, "_"), .instruction = statement_.name};
  std::vector<Expression> passed;
  addParameters(function, passed);
  function.body = std::move(body_.statements());
  function.result = result_;
  const Expression called = call(function.name, std::move(passed));
  const Argument *result = result_ ? slots_.front().argument : nullptr;
  if (result != nullptr && !isSink(*result))
    registers_.write(result->text, returnedAs(*slots_.front().written), called);
  else
    registers_.body().evaluate(called);
  const llvm::StringRef name = statement_.name;
  const Reach reach = name.contains(".global") || name.contains(".shared") ? Reach::GlobalOrShared
                                                                           : Reach::Anything;
  registers_.endInstruction(memory_ == Memory::Untouched ? Reach::Nothing : reach, isFixed);
  // The support headers have `trap` and `brkpt` under those names already.
  if (!llvm::is_contained({"trap", "brkpt"}, function.name))
    effects_.functions.push_back(std::move(function));
}

} // namespace musaport::ptx
