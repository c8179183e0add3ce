#pragma once

#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/SetVector.h"

namespace musaport::semantic {

/// What one declaration uses, as code generation would follow it: with the calls that are not
/// written out, and without the branches that a constant rules out.
struct DirectUses {
  llvm::SmallSetVector<clang::Decl *, 8> declarations;
  /// The local `__shared__` variables that it names.
  llvm::SmallSetVector<clang::Decl *, 2> sharedLocals;
  /// Calls whose callee is known only when the program runs.
  llvm::SmallSetVector<const clang::CXXMethodDecl *, 2> virtualCalls;
  llvm::SmallSetVector<const clang::Type *, 2> pointerCalls;
  /// The parts of its text that do not run with it.
  std::vector<clang::SourceRange> holes;
  bool hasErrors = false;
};

DirectUses findDirectUses(clang::Decl &decl);

} // namespace musaport::semantic
