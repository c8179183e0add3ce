#include "ptx/lower.h"

#include "base/finding.h"
#include "lex/macro_definition.h"
#include "ptx/instructions.h"
#include "ptx/recognise.h"
#include "syntax/brackets.h"

#include "llvm/ADT/StringExtras.h"

namespace musaport::ptx {
namespace {

using Program = std::vector<Statement>;

/// Calls `visit` with each name that a `.reg` declares; `t<2>` declares t0 and t1.
void forEachDeclared(const Statement &declaration,
                     llvm::function_ref<void(const std::string &)> visit) {
  constexpr unsigned mostRegisters = 1024;
  for (const llvm::StringRef part : llvm::split(declaration.arguments, ',')) {
    const auto [stem, size] = part.trim().split('<');
    unsigned count = 0;
    if (size.empty())
      visit(stem.str());
    else if (!size.drop_back().getAsInteger(10, count) && count <= mostRegisters)
      for (unsigned i = 0; i < count; ++i)
        visit(stem.str() + std::to_string(i));
  }
}

/// The names that statements use without declaring them, which some other statement must declare.
void addBorrowedNames(const Program &program, llvm::StringSet<> &borrowed) {
  llvm::StringSet<> own;
  for (const Statement &statement : program) {
    if (statement.name.starts_with(".reg"))
      forEachDeclared(statement, [&](const std::string &name) { own.insert(name); });
    llvm::SmallVector<llvm::StringRef> words{statement.predicate.text};
    if (statement.isInstruction())
      llvm::SplitString(statement.arguments, words, " \t\r\n,{}[]+-|!");
    for (const llvm::StringRef word : words)
      if (!own.contains(word))
        borrowed.insert(word);
  }
}

class StatementLowerer {
public:
  StatementLowerer(Lowering &result, const Program &program, const ScannedFile &file,
                   const llvm::StringSet<> &borrowed)
      : result_(result), statement_(result.statement), program_(program), file_(file),
        borrowed_(borrowed) {}

  void run() {
    const auto first = llvm::find_if(program_, std::mem_fn(&Statement::isInstruction));
    const Statement *const leading = first != program_.end() ? &*first : nullptr;
    try {
      // An instruction with no portable form says more than any other reason.
      for (const Statement &statement : program_) {
        current_ = &statement;
        if (statement.isInstruction() && findLowering(statement) == nullptr)
          throw Refusal(statement_.isLiteral ? whyNoRow(statement).str()
                                             : "macros supply some of its text");
      }
      current_ = leading;
      checkStatement();
      lower();
      current_ = leading;
    } catch (const Refusal &refusal) {
      result_.refusal =
          refusal.what() + (". " + adviceFor(current_ != nullptr ? *current_ : Statement()).str());
    }
    result_.instruction = current_ != nullptr && current_->isInstruction() ? current_->name : "asm";
  }

private:
  void checkStatement() const {
    if (!statement_.isLiteral)
      throw Refusal("macros supply some of its text");
    if (statement_.alias != nullptr && statement_.alias->isAmbiguous)
      throw Refusal("the macro " + cite(statement_.tokens.front().text()) +
                    " stands for asm in only some of its definitions");
    const Span span = statement_.span();
    const auto next =
        std::ranges::upper_bound(file_.directives, span.begin, {},
                                 [](const Directive &directive) { return directive.span.begin; });
    if (next != file_.directives.end() && span.contains(next->span.begin))
      throw Refusal("a preprocessor directive stands inside it");
    if (!statement_.isWellFormed)
      throw Refusal("its operands could not be read");
    if (current_ == nullptr)
      throw Refusal("it only serves other statements");
    for (const AsmOperand &operand : statement_.operands) {
      const std::size_t close = findClosing(operand.expression, 0);
      if (operand.isOutput() && operand.expression[0].is("(") &&
          Cursor(operand.expression, close)[1].isIdentifier())
        throw Refusal("an output is a cast, which only asm can assign to");
    }
  }

  /// Lets operands stand for themselves where that evaluates each just once, and in time.
  void lower() {
    facts_ = findOperandFacts(statement_, file_, result_.macro);
    const auto &operands = statement_.operands;
    const auto isTied = [](const AsmOperand &operand) {
      return llvm::all_of(operand.constraint, llvm::isDigit);
    };
    const bool isSingle =
        llvm::count_if(program_, std::mem_fn(&Statement::isInstruction)) == 1 &&
        llvm::none_of(operands, isTied) &&
        llvm::all_of(program_, [](const Statement &part) { return part.predicate.text.empty(); });
    Registers::Plan plan;
    for (std::size_t i = 0; i < operands.size(); ++i)
      if (!isSingle && !canRepeat(i))
        plan.copied.insert(i);
    for (bool isSettled = false; !isSettled;) {
      generate(plan);
      isSettled = true;
      for (std::size_t i = 0; i < operands.size(); ++i)
        if (needsVariable(i))
          isSettled &= !(operands[i].isOutput() ? plan.referenced : plan.copied).insert(i).second;
    }
  }

  [[nodiscard]] bool canRepeat(std::size_t index) const {
    const AsmOperand &operand = statement_.operands[index];
    return operand.constraint == "n" || (!operand.isOutput() && facts_[index].isStable);
  }

  [[nodiscard]] bool needsVariable(std::size_t index) const {
    const std::size_t uses = cxx::countUses(result_.code, index);
    const AsmOperand &operand = statement_.operands[index];
    // What an input's expression writes must come before a release.
    const bool isReleased = cxx::hasFence(result_.code);
    if (!operand.isOutput() && isReleased && !facts_[index].isPlain && !canRepeat(index))
      return true;
    if (!operand.isOutput())
      return uses != 1 && !canRepeat(index) && (uses > 1 || !facts_[index].isPlain);
    const auto isOtherOutput = [&](const AsmOperand &other) {
      return other.isOutput() && &other != &operand;
    };
    if (!facts_[index].isPlain)
      return uses != 1 || llvm::any_of(statement_.operands, isOtherOutput);
    // `p[0]` must be found before `p` is written.
    return operand.expression.size() > 1 &&
           llvm::any_of(statement_.operands, [&](const AsmOperand &other) {
             return isOtherOutput(other) && other.expression.size() < operand.expression.size() &&
                    std::ranges::equal(other.expression,
                                       operand.expression.take_front(other.expression.size()), {},
                                       &Token::text, &Token::text);
           });
  }

  void generate(const Registers::Plan &plan) {
    Registers registers(statement_, facts_, plan);
    Effects effects;
    int depth = 0;
    for (const Statement &statement : program_) {
      if (statement.isInstruction()) {
        current_ = &statement;
        lowerInstruction(statement, registers, effects);
      } else if (statement.name == "{") {
        ++depth;
        registers.openScope();
      } else if (statement.name == "}") {
        --depth;
        registers.closeScope();
      } else {
        declare(statement, registers, depth > 0);
      }
    }
    if (effects.leavesCarry)
      throw Refusal("another statement may read the carry flag that it sets");
    const bool isFixedInPlace =
        statement_.clobbersMemory || (statement_.isVolatile && effects.hasWeakAccess);
    result_.code = std::move(registers).finish(isFixedInPlace);
    result_.keepsAsmOnNvidia = effects.keepsAsmOnNvidia;
    result_.remarks = std::move(effects.remarks);
  }

  void declare(const Statement &statement, Registers &registers, bool isInBraces) const {
    llvm::StringRef type = statement.name;
    if (!type.consume_front(".reg."))
      throw Refusal(cite(statement.name + (statement.name.empty() ? statement.arguments : "")) +
                    " has no portable form");
    forEachDeclared(statement, [&](const std::string &name) {
      if (!isInBraces && borrowed_.contains(name))
        throw Refusal("another statement uses its register " + cite(name));
      registers.declare(name, typeNamed(type));
    });
  }

  static void lowerInstruction(const Statement &statement, Registers &registers, Effects &effects) {
    Instruction instruction(statement, registers, effects);
    const bool isPredicated = !statement.predicate.text.empty();
    if (isPredicated)
      registers.beginIf(instruction.read(statement.predicate, typeNamed("pred")));
    findLowering(statement)(instruction);
    instruction.finish();
    if (isPredicated)
      registers.endIf();
  }

  Lowering &result_;
  const AsmStatement &statement_;
  const Program &program_;
  const ScannedFile &file_;
  const llvm::StringSet<> &borrowed_;
  std::vector<OperandFacts> facts_;
  const Statement *current_ = nullptr;
};

} // namespace

bool Lowering::usesSharedAddress() const {
  return cxx::calledFunctions(code).contains("__cvta_shared_to_generic");
}

std::vector<Lowering> lowerFile(const ScannedFile &file, const std::vector<Span> &deviceBodies,
                                bool isCudaFile, const AsmAliases &aliases) {
  std::vector<Lowering> lowerings;
  std::vector<Program> programs;
  llvm::StringSet<> borrowed;
  const auto collect = [&](llvm::ArrayRef<Token> run, const Directive *macro) {
    for (AsmStatement &statement : findAsmStatements(run, aliases)) {
      // An earlier port has lowered it.
      if (Cursor(run, statement.tokens.front())[-2].is(keptAsmMacro))
        continue;
      Program program = parseProgram(statement.text);
      if (!isPtx(statement, program, findSpan(deviceBodies, statement.span().begin) != nullptr,
                 isCudaFile))
        continue;
      addBorrowedNames(program, borrowed);
      programs.push_back(std::move(program));
      lowerings.push_back({.statement = std::move(statement), .macro = macro});
    }
  };
  collect(file.code, nullptr);
  // An alias holds no PTX of its own: that stands where it is used.
  for (const Directive &directive : file.directives)
    if (const auto macro = parseDefine(directive); macro && !aliases.contains(macro->name->text()))
      collect(macro->body, &directive);
  for (std::size_t i = 0; i < lowerings.size(); ++i)
    StatementLowerer(lowerings[i], programs[i], file, borrowed).run();
  return lowerings;
}

} // namespace musaport::ptx
