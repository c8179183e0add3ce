#include "ptx/branches.h"

#include "base/finding.h"

namespace musaport::ptx {
namespace {

bool isBranch(const Statement &statement) {
  return statement.opcode() == "bra";
}

bool endsBlock(const Statement &statement) {
  return statement.isLabel() || isBranch(statement);
}

} // namespace

Branches::Branches(const Program &program, Registers &registers) : body_(registers.body()) {
  if (llvm::none_of(program, isBranch))
    return;
  std::size_t last = 0;
  for (const Statement &statement : llvm::make_filter_range(program, endsBlock)) {
    ++last;
    const llvm::StringRef label = llvm::StringRef(statement.name).drop_back();
    if (isBranch(statement))
      loops_ |= labels_.contains(statement.arguments);
    else if (!labels_.try_emplace(label, last).second)
      throw Refusal("it has the label " + cite(label) + " twice");
  }
  next_ = registers.newVariable(typeNamed("s32"), "block");
  if (loops_) {
    registers.body().beginWhile(cxx::binary(*next_, "<=", number(last)));
    // The loop may wait for memory to change, so each round must read it anew.
    registers.body().evaluate(call("compiler_barrier"), cxx::Ordering::CompilerBarrier);
  }
  beginBlock();
}

void Branches::beginBlock() {
  if (!next_)
    return;
  body_.beginIf(cxx::binary(*next_, "==", number(begun_)));
  body_.assign(*next_, number(++begun_));
}

void Branches::jump(const Statement &branch) {
  const auto target = labels_.find(branch.arguments);
  if (target == labels_.end() || !next_)
    throw Refusal("the label " + cite(branch.arguments) + " is not in this statement");
  body_.assign(*next_, number(target->second));
}

void Branches::passed(const Statement &statement) {
  if (!next_ || !endsBlock(statement))
    return;
  body_.endGuard();
  beginBlock();
}

void Branches::finish() {
  if (next_)
    body_.endGuard();
  if (loops_)
    body_.endGuard();
}

} // namespace musaport::ptx
