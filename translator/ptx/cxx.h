#pragma once

// The C++ that PTX is lowered to, as a tree of expressions and statements. Instructions build it,
// other code asks it what it does, and print.h turns it into text last.
//
// The tree holds no name that a user's program could define or hide. Each function and type is one
// that the support headers export as musaport_NAME. In the user's file, each variable starts with
// __ptx_.

#include "base/span.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

namespace musaport::ptx::cxx {

/// A type that the support headers export: "u32" stands for musaport_u32_t.
struct TypeName {
  std::string name;
};

struct Expression {
  enum class Kind : std::uint8_t {
    Literal,     ///< `text` is its spelling.
    Variable,    ///< `text` is its name.
    Operand,     ///< The user's own expression for the asm operand number `operand`.
    MacroText,   ///< The macros that supply part number `operand` of the asm template.
    Call,        ///< `text` is a support function or a toolkit's: "ftz", "__hadd".
    Cast,        ///< A static_cast to the one of `types`.
    Unary,       ///< `text` is the operator.
    Binary,      ///< `text` is the operator.
    Conditional, ///< The arguments are the condition and the two results.
    Sequence,    ///< The arguments side by side, for text that is an expression in C++ already.
  };

  Kind kind = Kind::Literal;
  std::string text;
  std::vector<Expression> arguments;
  /// A call's template arguments.
  std::vector<TypeName> types;
  std::size_t operand = 0;
  /// Whether an operand of the user's binds as tightly as a name does.
  bool isPrimary = true;
  /// Whether it may stand before `=` as it is.
  bool isSimplePlace = false;
};

Expression literal(std::string spelling);
/// An int.
Expression number(std::uint64_t value);
Expression variable(std::string name);
Expression operand(std::size_t index, bool isPrimary);
Expression macroText(std::size_t part);
Expression call(const llvm::Twine &function, std::vector<Expression> arguments = {});
Expression typedCall(const llvm::Twine &function, std::vector<TypeName> types,
                     std::vector<Expression> arguments);
Expression cast(TypeName type, Expression value);
Expression unary(llvm::StringRef operation, Expression value);
Expression binary(Expression left, llvm::StringRef operation, Expression right);
Expression conditional(Expression condition, Expression ifTrue, Expression ifFalse);
Expression sequence(std::vector<Expression> parts);
inline Expression truth(bool value) {
  return literal(value ? "true" : "false");
}

// Each operator builds the expression that has it.
Expression operator!(Expression value);
Expression operator~(Expression value);
Expression operator+(Expression left, Expression right);
Expression operator-(Expression left, Expression right);
Expression operator*(Expression left, Expression right);
Expression operator/(Expression left, Expression right);
Expression operator%(Expression left, Expression right);
Expression operator&(Expression left, Expression right);
Expression operator|(Expression left, Expression right);
Expression operator^(Expression left, Expression right);
Expression operator<<(Expression left, Expression right);
Expression operator>>(Expression left, Expression right);

struct Statement;

struct Declaration {
  enum class Kind : std::uint8_t { Variable, Constant, Reference };

  Kind kind = Kind::Variable;
  /// Empty for `auto`.
  std::optional<TypeName> type;
  std::string name;
  /// Empty for zero.
  std::optional<Expression> value;
};

struct Assignment {
  Expression place;
  Expression value;
};

/// What a statement does to the order of the memory accesses around it.
enum class Ordering : std::uint8_t {
  None,
  CompilerBarrier, ///< The compiler keeps them on their sides. It is no instruction.
  Barrier,         ///< Threads meet or stop, which binds the compiler too.
  Fence,           ///< Other threads see earlier writes first, which binds the compiler too.
};

/// An expression that is evaluated for its effect.
struct Evaluation {
  Expression value;
  Ordering ordering = Ordering::None;
};

/// Statements that run only if a condition holds.
struct Guarded {
  Expression condition;
  std::vector<Statement> body;
  /// Whether they run again for as long as it holds.
  bool repeats = false;
};

/// A static_assert.
struct Assertion {
  Expression condition;
  std::string message;
};

/// A preprocessor directive, and the statements of the branch that it opens.
struct Branch {
  /// The user's directive, which is copied, or else `keyword`.
  std::optional<Span> directive;
  std::string keyword;
  std::vector<Statement> body;
};

struct Statement {
  std::variant<Declaration, Assignment, Evaluation, Guarded, Assertion, Branch> form;

  /// That of the statement itself. A guarded one orders nothing for certain.
  [[nodiscard]] Ordering ordering() const;
};

/// The function that stands for one form of an instruction.
struct Function {
  /// Each has a type of its own, since a register may be any integer, enum or pointer.
  struct Parameter {
    std::string name;
    bool isWritten = false;
  };

  /// Without musaport_.
  std::string name;
  std::string instruction;
  std::vector<Parameter> parameters;
  /// If so, it has one pack of parameters, `operands`.
  bool takesPack = false;
  std::vector<Statement> body;
  /// The variable of the body that it returns.
  std::optional<Expression> result;
};

bool usesVariable(llvm::ArrayRef<Statement> statements, llvm::StringRef name);
/// By their own names: "ftz", "__hadd".
std::set<std::string> calledFunctions(llvm::ArrayRef<Statement> statements);
/// The names that they need from the support headers: "musaport_hadd", "musaport_u32_t".
std::set<std::string> exportedNames(llvm::ArrayRef<Statement> statements);

std::string exportedName(llvm::StringRef function);
std::string exportedName(const TypeName &type);

} // namespace musaport::ptx::cxx
