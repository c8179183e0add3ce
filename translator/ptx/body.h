#pragma once

#include "ptx/type.h"

#include "llvm/ADT/StringSet.h"

namespace musaport::ptx {

/// A run of C++ statements while it is built: the lowering of an asm statement, or the body of an
/// instruction's function.
class Body {
public:
  /// The names of its variables start with `prefix`.
  explicit Body(llvm::StringRef prefix) : prefix_(prefix) {}

  /// A name that no variable has yet, and that is then taken.
  std::string takeName(llvm::StringRef hint) { return freshName(hint, usedNames_, prefix_); }
  void avoidName(llvm::StringRef name) { usedNames_.insert(name); }

  /// Evaluates `value` now, and returns the variable that holds it. No type means `auto`.
  Expression let(std::optional<cxx::TypeName> type, llvm::StringRef hint, Expression value);
  void assign(Expression place, Expression value);
  void evaluate(Expression value, cxx::Ordering ordering = cxx::Ordering::None);
  void emit(cxx::Statement statement);

  /// What is emitted between these runs only if `condition` holds. They nest.
  void beginIf(Expression condition);
  void beginWhile(Expression condition);
  void endGuard();
  [[nodiscard]] bool isGuarded() const { return !guards_.empty(); }

  /// Keeps the compiler from moving memory accesses into, out of or across the statements so far.
  void fixInPlace();
  [[nodiscard]] std::vector<cxx::Statement> &statements() { return statements_; }

  /// A name for a variable that is not among `used`, to which it is added.
  static std::string freshName(llvm::StringRef hint, llvm::StringSet<> &used,
                               llvm::StringRef prefix = registerPrefix);

  /// In the user's file, a variable must not hide or be hidden by any name of the user's.
  static constexpr llvm::StringLiteral registerPrefix = "__ptx_";

private:
  llvm::StringRef prefix_;
  llvm::StringSet<> usedNames_;
  std::vector<cxx::Statement> statements_;
  /// Those that have begun and not ended, outermost first.
  std::vector<cxx::Guarded> guards_;
};

} // namespace musaport::ptx
