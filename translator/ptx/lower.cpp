#include "ptx/lower.h"

#include "lex/macro_definition.h"
#include "ptx/recognise.h"
#include "ptx/shared_registers.h"

#include <set>

namespace musaport::ptx {
namespace {

std::vector<FoundStatement::Variant> variantsOf(const AsmStatement &statement,
                                                const Fillings *fillings) {
  if (fillings == nullptr || !fillings->contains(statement.open))
    return {{nullptr, parseProgram(statement.text)}};
  std::vector<FoundStatement::Variant> variants;
  for (const Filling &filling : fillings->at(statement.open))
    variants.push_back({&filling, parseProgram(statement.textWith(filling))});
  return variants;
}

/// One for each branch, where all the directives in a statement make one conditional. Otherwise
/// none.
std::vector<FoundStatement::Variant> branchesOf(AsmStatement &statement, const Syntax &syntax) {
  const auto all = syntax.conditionals().all();
  const auto *conditional =
      std::ranges::upper_bound(all, statement.open, {}, [](const Conditionals::Conditional &each) {
        return each.span().begin;
      });
  if (conditional == all.end() || !statement.span().contains(conditional->span().end) ||
      directivesWithin(statement, syntax.tokens()).size() != conditional->branches.size() + 1)
    return {};
  std::vector<FoundStatement::Variant> variants;
  const auto add = [&](Span body, const Directive *opener) {
    AsmStatement branch = statement.inBranch([&](const Token &token) {
      return body.contains(token.span().begin) || !conditional->span().contains(token.span().begin);
    });
    variants.push_back({nullptr, parseProgram(branch.text), opener, std::move(branch)});
  };
  for (const Conditionals::Branch &branch : conditional->branches)
    add(branch.body, branch.opener);
  if (variants.back().opener->name != "else")
    add({}, nullptr);
  return variants;
}

/// Asm that nvcc gets cannot see the variables of a lowering, nor the reverse.
void keepAsmForWholeGroups(std::vector<Lowering> &lowerings) {
  std::set<std::size_t> kept;
  for (const Lowering &lowering : lowerings)
    if (lowering.keepsAsmOnNvidia)
      kept.insert(lowering.group);
  for (Lowering &lowering : lowerings)
    lowering.keepsAsmOnNvidia = kept.contains(lowering.group);
}

std::vector<FoundStatement> findStatements(const Syntax &syntax, const FileContext &context) {
  static const AsmAliases noAliases;
  const AsmAliases &aliases = context.aliases != nullptr ? *context.aliases : noAliases;
  std::vector<FoundStatement> statements;
  forEachAsmStatement(
      syntax.tokens(), aliases,
      [&](AsmStatement statement, llvm::ArrayRef<Token> run, const Directive *macro) {
        // An earlier port has lowered it.
        if (Cursor(run, statement.tokens.front())[-2].is(keptAsmMacro))
          return;
        std::vector<FoundStatement::Variant> variants = branchesOf(statement, syntax);
        if (variants.empty())
          variants = variantsOf(statement, context.fillings);
        if (variants[0].filling != nullptr)
          statement.fillIn(*variants[0].filling);
        if (isPtx(statement, variants[0].program, syntax.isInDeviceBody(statement.span().begin),
                  context.isCudaFile))
          statements.push_back(
              {{.statement = std::move(statement), .macro = macro}, std::move(variants)});
      });
  return statements;
}

} // namespace

std::set<std::string> Lowering::calledFunctions() const {
  std::set<std::string> names = cxx::calledFunctions(code);
  for (const cxx::Function &function : functions)
    names.erase(function.name);
  for (const cxx::Function &function : functions)
    names.merge(cxx::calledFunctions(function.body));
  return names;
}

std::set<std::string> Lowering::neededNames() const {
  std::set<std::string> names = cxx::exportedNames(code);
  for (const cxx::Function &function : functions)
    names.erase(cxx::exportedName(function.name));
  for (const cxx::Function &function : functions)
    names.merge(cxx::exportedNames(function.body));
  return names;
}

bool Lowering::usesSharedAddress() const {
  return calledFunctions().contains("__cvta_shared_to_generic");
}

bool letsCarryLeaveFunctions(const Syntax &syntax, const FileContext &context) {
  std::vector<FoundStatement> statements = findStatements(syntax, context);
  return !followSharedRegisters(statements, syntax, /*followsCarry=*/true);
}

std::vector<Lowering> lowerFile(const Syntax &syntax, const FileContext &context) {
  std::vector<FoundStatement> statements = findStatements(syntax, context);
  followSharedRegisters(statements, syntax, !context.tree.carryLeavesFunctions);
  std::vector<Lowering> lowerings;
  for (FoundStatement &found : statements) {
    lowerStatement(found, syntax.tokens(), context);
    lowerings.push_back(std::move(found.lowering));
  }
  keepAsmForWholeGroups(lowerings);
  refuseWholeGroups(lowerings);
  return lowerings;
}

void refuseWholeGroups(std::vector<Lowering> &lowerings) {
  std::set<std::size_t> refused;
  for (const Lowering &lowering : lowerings)
    if (!lowering.isLowered())
      refused.insert(lowering.group);
  for (Lowering &lowering : lowerings)
    if (lowering.isLowered() && refused.contains(lowering.group))
      lowering.refusal = "it shares registers or braces with another statement that stays. Mend "
                         "that one first";
}

} // namespace musaport::ptx
