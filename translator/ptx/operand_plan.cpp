#include "ptx/operand_plan.h"

namespace musaport::ptx {
namespace {

class OperandPlanner {
public:
  OperandPlanner(const AsmStatement &statement, llvm::ArrayRef<OperandFacts> facts,
                 llvm::ArrayRef<OperandUses> uses, bool mayRepeatOrSkip)
      : operands_(statement.operands), facts_(facts), uses_(uses),
        mayRepeatOrSkip_(mayRepeatOrSkip), plan_(planTiedOperands(statement, facts)),
        timings_(operands_.size()) {
    for (const auto [step, use] : llvm::enumerate(uses)) {
      for (const std::size_t operand : llvm::concat<const std::size_t>(use.read, use.written)) {
        Timing &timing = timings_[operand];
        ++timing.count;
        timing.last = step;
        timing.isGuarded |= use.isGuarded;
      }
      for (const std::size_t operand : use.written)
        timings_[operand].firstWrite = std::min(timings_[operand].firstWrite, step);
      for (const auto [operand, timing] : llvm::enumerate(timings_))
        if (mayReach(use, operand))
          timing.firstAccess = std::min(timing.firstAccess, step);
    }
  }

  OperandPlan run() && {
    for (const auto [index, operand] : llvm::enumerate(operands_)) {
      if (operand.isTied() || facts_[index].isConstant)
        continue;
      if (!operand.isOutput()) {
        if (!staysTheSame(index))
          plan_.copied.insert(index);
      } else if (isWrittenTooEarly(index)) {
        plan_.copied.insert(index);
      } else if (!staysTheSame(index)) {
        plan_.referenced.insert(index);
      }
    }
    // Outputs that are copied back are assigned in turn, and one may change the place of the next.
    for (const std::size_t index : plan_.copied)
      if (operands_[index].isOutput() && (!facts_[index].isPure || mayMove(index)))
        plan_.referenced.insert(index);
    return std::move(plan_);
  }

private:
  struct Timing {
    std::size_t count = 0;
    std::size_t last = 0;
    std::size_t firstWrite = SIZE_MAX;
    /// The first instruction that may reach the operand through memory.
    std::size_t firstAccess = SIZE_MAX;
    bool isGuarded = false;
  };

  [[nodiscard]] bool mayReach(const OperandUses &use, std::size_t index) const {
    return use.reach == Reach::Anything ||
           (use.reach == Reach::GlobalOrShared && !facts_[index].isAutomatic);
  }

  /// Whether the expression has the same effects and value in the calls as before the statement,
  /// given that no output changes it early.
  [[nodiscard]] bool staysTheSame(std::size_t index) const {
    const Timing &timing = timings_[index];
    if (facts_[index].isStable)
      return true;
    if (!facts_[index].isPure)
      return timing.count == 1 && timing.last == 0 && !timing.isGuarded && !mayRepeatOrSkip_;
    if (operands_[index].isOutput() && facts_[index].isPlain)
      return true;
    return mayRepeatOrSkip_ ? timing.firstAccess == SIZE_MAX : timing.last <= timing.firstAccess;
  }

  /// Whether a later instruction, or another operand that it has, could see the output's new value.
  [[nodiscard]] bool isWrittenTooEarly(std::size_t index) const {
    const std::size_t written = timings_[index].firstWrite;
    if (written == SIZE_MAX)
      return false;
    const auto isLater = [&](std::size_t step) { return mayRepeatOrSkip_ || step > written; };
    for (const auto [step, use] : llvm::enumerate(uses_))
      if (mayReach(use, index) && isLater(step) && uses_.size() > 1 && !facts_[index].isStable)
        return true;
    for (const auto [other, timing] : llvm::enumerate(timings_))
      if (other != index && timing.count > 0 && isLater(timing.last) && uses_.size() > 1 &&
          mayOverlap(index, other))
        return true;
    return false;
  }

  [[nodiscard]] bool mayOverlap(std::size_t output, std::size_t other) const {
    if (facts_[other].isConstant || (!operands_[other].isOutput() && !staysTheSame(other)))
      return false;
    if (facts_[output].isVariable && facts_[other].isVariable)
      return operands_[output].isSpeltLike(operands_[other]);
    // Elements of one array differ, such as r[0] and r[1].
    const llvm::ArrayRef<Token> one = operands_[output].expression;
    const llvm::ArrayRef<Token> two = operands_[other].expression;
    std::uint64_t first = 0;
    std::uint64_t second = 0;
    return one.size() != 4 || two.size() != 4 || !facts_[output].isPlain ||
           !facts_[other].isPlain || one[0].text() != two[0].text() ||
           one[2].text().getAsInteger(0, first) || two[2].text().getAsInteger(0, second) ||
           first == second;
  }

  /// Whether the place of an output depends on anything that another output may be, as `p[0]` does
  /// on `p`.
  [[nodiscard]] bool mayMove(std::size_t index) const {
    const llvm::ArrayRef<Token> place = operands_[index].expression;
    return llvm::any_of(operands_, [&](const AsmOperand &other) {
      return other.isOutput() && &other != &operands_[index] &&
             (!facts_[index].isPlain ||
              (other.expression.size() < place.size() &&
               std::ranges::equal(other.expression, place.take_front(other.expression.size()), {},
                                  &Token::text, &Token::text)));
    });
  }

  llvm::ArrayRef<AsmOperand> operands_;
  llvm::ArrayRef<OperandFacts> facts_;
  llvm::ArrayRef<OperandUses> uses_;
  bool mayRepeatOrSkip_;
  OperandPlan plan_;
  std::vector<Timing> timings_;
};

} // namespace

OperandPlan planOperands(const AsmStatement &statement, llvm::ArrayRef<OperandFacts> facts,
                         llvm::ArrayRef<OperandUses> uses, bool mayRepeatOrSkip) {
  return OperandPlanner(statement, facts, uses, mayRepeatOrSkip).run();
}

OperandPlan planTiedOperands(const AsmStatement &statement, llvm::ArrayRef<OperandFacts> facts) {
  OperandPlan plan;
  for (const AsmOperand &operand : statement.operands)
    if (std::size_t output = 0; operand.isTied() &&
                                !llvm::StringRef(operand.constraint).getAsInteger(10, output) &&
                                output < facts.size())
      plan.copied.insert(output);
  return plan;
}

} // namespace musaport::ptx
