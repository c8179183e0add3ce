#include "base/finding.h"
#include "ptx/branches.h"
#include "ptx/carry.h"
#include "ptx/found_statement.h"
#include "ptx/instructions.h"
#include "ptx/operand_plan.h"
#include "ptx/print.h"
#include "syntax/brackets.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::ptx {
namespace {

using Code = std::vector<cxx::Statement>;

/// Lowers a statement for one filling of its template.
class VariantLowerer {
public:
  VariantLowerer(FoundStatement &found, const FoundStatement::Variant &variant,
                 const ScannedFile &file, const FileContext &context)
      : found_(found), result_(found.lowering),
        statement_(variant.inBranch ? *variant.inBranch : result_.statement),
        program_(variant.program), file_(file), tree_(context.tree), isMacro_(context.isMacro),
        carry_(carryUseOf(program_)),
        storesCarry_(tree_.carryLeavesFunctions ? carry_.leaves || (carry_.sets && tree_.takesCarry)
                                                : carry_.sets && !found.carryVariable.empty()),
        loadsCarry_(carry_.takes || (storesCarry_ && !carry_.alwaysSets)) {}

  /// Adds all but the code to the statement's lowering.
  Code run() && {
    const auto first = llvm::find_if(program_, std::mem_fn(&Statement::isInstruction));
    const Statement *const leading = first != program_.end() ? &*first : nullptr;
    try {
      // An instruction with no portable form says more than any other reason.
      for (const Statement &statement : program_) {
        current_ = &statement;
        if (const llvm::StringRef why = whyNoLowering(statement);
            statement_.isLiteral && !why.empty())
          throw Refusal(why.str());
      }
      current_ = leading;
      checkStatement();
      lower();
      current_ = leading;
      for (Remark &remark : effects_.remarks)
        result_.remarks.push_back(std::move(remark));
      std::ranges::move(effects_.functions, std::back_inserter(result_.functions));
      result_.keepsAsmOnNvidia |=
          effects_.keepsAsmOnNvidia || (program_.empty() && found_.variants.size() == 1);
    } catch (const Refusal &refusal) {
      result_.refusal =
          refusal.what() + (". " + adviceFor(current_ != nullptr ? *current_ : Statement()).str());
    }
    result_.instruction = current_ != nullptr && current_->isInstruction() ? current_->name : "asm";
    return std::move(code_);
  }

private:
  void checkStatement() const {
    if (!statement_.isLiteral)
      throw Refusal("macros supply some of its text, and the inputs do not show what they give");
    if (statement_.alias != nullptr && statement_.alias->isAmbiguous)
      throw Refusal("the macro " + cite(statement_.tokens.front().text()) +
                    " stands for asm in only some of its definitions");
    if (found_.variants[0].opener == nullptr && !directivesWithin(statement_, file_).empty())
      throw Refusal("a preprocessor directive stands inside it, and not as one whole conditional");
    if (!statement_.isWellFormed)
      throw Refusal("its operands could not be read");
    if (!found_.entanglement.empty())
      throw Refusal(found_.entanglement);
    if (current_ == nullptr && !program_.empty() && !found_.isInGroup)
      throw Refusal("it only serves other statements");
    if (carry_.takes && !tree_.setsCarry)
      throw Refusal("it takes the carry flag, which no statement of the inputs sets");
    for (const auto &[number, operand] : llvm::enumerate(statement_.operands)) {
      // Such macros choose between pointers of 32 and 64 bits. An address in shared memory may be
      // of either kind on one machine.
      if (const llvm::StringRef text = statement_.text;
          operand.constraintMacro != nullptr &&
          (text.contains("shared") || !text.contains("[%" + std::to_string(number))))
        throw Refusal("the macro " + cite(operand.constraintMacro->text()) +
                      " stands for a constraint that is not a pointer's");
      const std::size_t close = findClosing(operand.expression, 0);
      if (operand.isOutput() && operand.expression[0].is("(") &&
          Cursor(operand.expression, close)[1].isIdentifier())
        throw Refusal("an output is a cast, which only asm can assign to");
    }
  }

  /// Lets operands stand for themselves, and then gives a variable to each that cannot.
  void lower() {
    facts_ = findOperandFacts(statement_, file_, result_.macro, isMacro_);
    const OperandPlan first = planTiedOperands(statement_, facts_);
    const OperandPlan plan = generate(first);
    if (plan.copied != first.copied || !plan.referenced.empty())
      generate(plan);
  }

  /// Returns the plan that the operands' uses call for.
  OperandPlan generate(const OperandPlan &plan) {
    Registers registers(statement_, facts_, plan);
    effects_ = {};
    if (!found_.carryVariable.empty())
      registers.setCarry(cxx::variable(found_.carryVariable));
    else if (loadsCarry_)
      registers.carry(call("carry_flag"));
    Branches branches(program_, registers);
    for (const Statement &statement : program_) {
      if (statement.isInstruction())
        lowerInstruction(statement, registers, branches);
      else if (statement.name == "{")
        registers.openScope();
      else if (statement.name == "}")
        registers.closeScope();
      else if (!statement.isLabel())
        declare(statement, registers);
      branches.passed(statement);
    }
    branches.finish();
    if (storesCarry_ && found_.carryVariable.empty())
      registers.body().evaluate(call("set_carry_flag", {registers.carry()}));
    OperandPlan needed =
        planOperands(statement_, facts_, registers.uses(),
                     branches.hasAny() || (loadsCarry_ && found_.carryVariable.empty()));
    code_ = std::move(registers).finish(statement_.clobbersMemory);
    return needed;
  }

  /// Among several instructions, those that reach memory keep the order by themselves.
  [[nodiscard]] Fixity fixity() const {
    if (statement_.clobbersMemory &&
        llvm::count_if(program_, std::mem_fn(&Statement::isInstruction)) == 1)
      return Fixity::ClobbersMemory;
    return statement_.isVolatile || statement_.clobbersMemory ? Fixity::Volatile : Fixity::Free;
  }

  static void declare(const Statement &statement, Registers &registers) {
    llvm::StringRef type = statement.name;
    if (!type.consume_front(".reg."))
      throw Refusal(cite(statement.name + (statement.name.empty() ? statement.arguments : "")) +
                    " has no portable form");
    for (const std::string &name : statement.declaredNames())
      registers.declare(name, typeNamed(type));
  }

  void lowerInstruction(const Statement &statement, Registers &registers, Branches &branches) {
    current_ = &statement;
    registers.openScope();
    if (const auto shared = found_.sharedRegisters.find(&statement);
        shared != found_.sharedRegisters.end())
      for (const auto &[name, type, variable] : shared->second)
        registers.declareShared(name, *type, variable);
    const Argument &predicate = statement.predicate;
    if (!predicate.text.empty()) {
      const Expression holds = registers.read(predicate.text, typeNamed("pred"), false);
      registers.body().beginIf(predicate.isNegated ? !holds : holds);
    }
    if (statement.opcode() == "bra") {
      branches.jump(statement);
    } else {
      Instruction instruction(statement, registers, effects_, tree_);
      findLowering(statement)(instruction);
      if ((loadsCarry_ || storesCarry_) && found_.carryVariable.empty() &&
          !effects_.keepsAsmOnNvidia)
        instruction.emulated("with a carry flag in shared memory, since other functions share "
                             "it. That takes 1 KiB in each block");
      instruction.finish(fixity());
    }
    if (!predicate.text.empty())
      registers.body().endGuard();
    registers.closeScope();
  }

  const FoundStatement &found_;
  Lowering &result_;
  const AsmStatement &statement_;
  const Program &program_;
  const ScannedFile &file_;
  const TreeContext &tree_;
  const MacroTest &isMacro_;
  CarryUse carry_;
  bool storesCarry_;
  bool loadsCarry_;
  std::vector<OperandFacts> facts_;
  const Statement *current_ = nullptr;
  Code code_;
  Effects effects_;
};

Expression joined(llvm::StringRef operation, std::vector<Expression> terms) {
  for (const Expression &term : llvm::drop_begin(terms))
    terms[0] = cxx::binary(terms[0], operation, term);
  return terms[0];
}

/// A constant expression for whether the compiler's own expansion of the macros gives this filling.
Expression isFilledWith(const AsmStatement &statement, const Filling &filling) {
  std::vector<Expression> tests;
  for (const auto [i, part] : llvm::enumerate(statement.parts))
    if (!part.isLiteral)
      tests.push_back(call("same_text", {cxx::sequence({literal("\"\""), cxx::macroText(i)}),
                                         literal(filling[i].spelling)}));
  return joined("&&", std::move(tests));
}

/// Which definition or call of a macro counts is up to the build. So each filling gets its own
/// code, and the compiler chooses among them. A filling that musaport has not seen does not
/// compile.
Code chooseByFilling(const FoundStatement &found, std::vector<Code> codes) {
  std::vector<Expression> tests;
  tests.reserve(codes.size());
  for (const FoundStatement::Variant &variant : found.variants)
    tests.push_back(isFilledWith(found.lowering.statement, *variant.filling));
  Code whole{{cxx::Assertion{joined("||", tests),
                             "musaport has not lowered this text of the asm statement"}}};
  if (llvm::all_of(codes, [&](const Code &code) {
        return cxx::print(code, true) == cxx::print(codes[0], true);
      }))
    llvm::append_range(whole, codes[0]);
  else
    for (auto [test, code] : llvm::zip_equal(tests, codes))
      whole.push_back({cxx::Guarded{std::move(test), std::move(code)}});
  return whole;
}

/// The user's own conditional chooses among the codes.
Code chooseByBranch(const FoundStatement &found, std::vector<Code> codes) {
  Code whole;
  for (auto [variant, code] : llvm::zip_equal(found.variants, codes)) {
    if (const Directive *opener = variant.opener; opener != nullptr && !opener->tokens.empty())
      whole.push_back({cxx::Branch{Span{opener->span.begin, opener->tokens.back().span().end}, "",
                                   std::move(code)}});
    else
      whole.push_back({cxx::Branch{{}, "#else", std::move(code)}});
  }
  whole.push_back({cxx::Branch{{}, "#endif"}});
  return whole;
}

} // namespace

void lowerStatement(FoundStatement &found, const ScannedFile &file, const FileContext &context) {
  std::vector<Code> codes;
  for (const FoundStatement::Variant &variant : found.variants) {
    codes.push_back(VariantLowerer(found, variant, file, context).run());
    if (!found.lowering.isLowered())
      return;
  }
  Code &code = found.lowering.code;
  code = found.variants[0].opener != nullptr    ? chooseByBranch(found, std::move(codes))
         : found.variants[0].filling != nullptr ? chooseByFilling(found, std::move(codes))
                                                : std::move(codes[0]);
  for (const AsmOperand &operand : found.lowering.statement.operands)
    if (const Token *macro = operand.constraintMacro)
      code.insert(
          code.begin(),
          {cxx::Assertion{call("same_text", {literal(macro->text().str()), literal("\"l\"")}),
                          "musaport has taken this constraint for a pointer's"}});
}

} // namespace musaport::ptx
