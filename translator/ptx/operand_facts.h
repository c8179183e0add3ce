#pragma once

#include "lex/scanner.h"
#include "ptx/asm_statement.h"
#include "ptx/type.h"

#include <functional>

namespace musaport::ptx {

/// What the tokens show about an operand's C++ expression.
struct OperandFacts {
  /// Set if it is a local of a standard arithmetic type, or an element of a local array of one.
  const Type *declared = nullptr;
  /// A name with only members and literal subscripts: naming it twice has no effect of its own.
  bool isPlain = false;
  /// Evaluating it has no effect: it has no call, assignment, macro or volatile read.
  bool isPure = false;
  /// A number, or an operand with the constraint "n".
  bool isConstant = false;
  /// A lone name that is declared nearby, and not as a reference; or a component of a local vector,
  /// such as `v.x`. Two of these overlap only if they are spelt alike.
  bool isVariable = false;
  /// Such a variable in the thread's own frame, so that no global or shared address reaches it.
  bool isAutomatic = false;
  /// A local that nothing else can reach, or a literal.
  bool isStable = false;
  /// It needs no parentheses.
  bool isPrimary = false;
};

/// Whether the tree may define a name as a macro. Without a test, any name may be one.
using MacroTest = std::function<bool(llvm::StringRef)>;

/// `macro` is the #define that holds the statement, or null.
std::vector<OperandFacts> findOperandFacts(const AsmStatement &statement, const ScannedFile &file,
                                           const Directive *macro, const MacroTest &isMacro);

} // namespace musaport::ptx
