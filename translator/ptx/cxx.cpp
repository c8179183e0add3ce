#include "ptx/cxx.h"

#include "llvm/ADT/STLExtras.h"

namespace musaport::ptx::cxx {
namespace {

using Kind = Expression::Kind;

void forEachStatement(llvm::ArrayRef<Statement> statements,
                      llvm::function_ref<void(const Statement &)> visit) {
  for (const Statement &statement : statements) {
    visit(statement);
    if (const auto *guarded = std::get_if<Guarded>(&statement.form))
      forEachStatement(guarded->body, visit);
    else if (const auto *branch = std::get_if<Branch>(&statement.form))
      forEachStatement(branch->body, visit);
  }
}

using ExpressionVisitor = llvm::function_ref<void(const Expression &)>;

void forEachPart(const Expression &expression, ExpressionVisitor visit) {
  visit(expression);
  for (const Expression &argument : expression.arguments)
    forEachPart(argument, visit);
}

void forEachExpression(llvm::ArrayRef<Statement> statements, ExpressionVisitor visit) {
  forEachStatement(statements, [&](const Statement &statement) {
    if (const auto *declaration = std::get_if<Declaration>(&statement.form)) {
      if (declaration->value)
        forEachPart(*declaration->value, visit);
    } else if (const auto *assignment = std::get_if<Assignment>(&statement.form)) {
      forEachPart(assignment->place, visit);
      forEachPart(assignment->value, visit);
    } else if (const auto *evaluation = std::get_if<Evaluation>(&statement.form)) {
      forEachPart(evaluation->value, visit);
    } else if (const auto *assertion = std::get_if<Assertion>(&statement.form)) {
      forEachPart(assertion->condition, visit);
    } else if (const auto *guarded = std::get_if<Guarded>(&statement.form)) {
      forEachPart(guarded->condition, visit);
    }
  });
}

} // namespace

Expression literal(std::string spelling) {
  return {.kind = Kind::Literal, .text = std::move(spelling)};
}

Expression number(std::uint64_t value) {
  return literal(std::to_string(value));
}

Expression variable(std::string name) {
  return {.kind = Kind::Variable, .text = std::move(name)};
}

Expression operand(std::size_t index, bool isPrimary) {
  return {.kind = Kind::Operand, .operand = index, .isPrimary = isPrimary};
}

Expression macroText(std::size_t part) {
  return {.kind = Kind::MacroText, .operand = part};
}

Expression call(const llvm::Twine &function, std::vector<Expression> arguments) {
  return typedCall(function, {}, std::move(arguments));
}

Expression typedCall(const llvm::Twine &function, std::vector<TypeName> types,
                     std::vector<Expression> arguments) {
  return {Kind::Call, function.str(), std::move(arguments), std::move(types)};
}

Expression cast(TypeName type, Expression value) {
  return {Kind::Cast, "", {std::move(value)}, {std::move(type)}};
}

Expression unary(llvm::StringRef operation, Expression value) {
  return {Kind::Unary, operation.str(), {std::move(value)}};
}

Expression binary(Expression left, llvm::StringRef operation, Expression right) {
  return {Kind::Binary, operation.str(), {std::move(left), std::move(right)}};
}

Expression conditional(Expression condition, Expression ifTrue, Expression ifFalse) {
  return {Kind::Conditional, "", {std::move(condition), std::move(ifTrue), std::move(ifFalse)}};
}

Expression sequence(std::vector<Expression> parts) {
  return {.kind = Kind::Sequence, .arguments = std::move(parts), .isPrimary = false};
}

Expression operator!(Expression value) {
  return unary("!", std::move(value));
}
Expression operator~(Expression value) {
  return unary("~", std::move(value));
}
Expression operator+(Expression left, Expression right) {
  return binary(std::move(left), "+", std::move(right));
}
Expression operator-(Expression left, Expression right) {
  return binary(std::move(left), "-", std::move(right));
}
Expression operator*(Expression left, Expression right) {
  return binary(std::move(left), "*", std::move(right));
}
Expression operator/(Expression left, Expression right) {
  return binary(std::move(left), "/", std::move(right));
}
Expression operator%(Expression left, Expression right) {
  return binary(std::move(left), "%", std::move(right));
}
Expression operator&(Expression left, Expression right) {
  return binary(std::move(left), "&", std::move(right));
}
Expression operator|(Expression left, Expression right) {
  return binary(std::move(left), "|", std::move(right));
}
Expression operator^(Expression left, Expression right) {
  return binary(std::move(left), "^", std::move(right));
}
Expression operator<<(Expression left, Expression right) {
  return binary(std::move(left), "<<", std::move(right));
}
Expression operator>>(Expression left, Expression right) {
  return binary(std::move(left), ">>", std::move(right));
}

Ordering Statement::ordering() const {
  const auto *evaluation = std::get_if<Evaluation>(&form);
  return evaluation != nullptr ? evaluation->ordering : Ordering::None;
}

bool usesVariable(llvm::ArrayRef<Statement> statements, llvm::StringRef name) {
  bool isFound = false;
  forEachExpression(statements, [&](const Expression &part) {
    isFound |= part.kind == Kind::Variable && part.text == name;
  });
  return isFound;
}

std::set<std::string> calledFunctions(llvm::ArrayRef<Statement> statements) {
  std::set<std::string> functions;
  forEachExpression(statements, [&](const Expression &part) {
    if (part.kind == Kind::Call)
      functions.insert(part.text);
  });
  return functions;
}

std::set<std::string> exportedNames(llvm::ArrayRef<Statement> statements) {
  std::set<std::string> names;
  forEachExpression(statements, [&](const Expression &part) {
    if (part.kind == Kind::Call)
      names.insert(exportedName(part.text));
    for (const TypeName &type : part.types)
      names.insert(exportedName(type));
  });
  forEachStatement(statements, [&](const Statement &statement) {
    const auto *declaration = std::get_if<Declaration>(&statement.form);
    if (declaration != nullptr && declaration->type)
      names.insert(exportedName(*declaration->type));
  });
  return names;
}

std::string exportedName(llvm::StringRef function) {
  return "musaport_" + function.ltrim('_').str();
}

std::string exportedName(const TypeName &type) {
  return "musaport_" + type.name + "_t";
}

} // namespace musaport::ptx::cxx
