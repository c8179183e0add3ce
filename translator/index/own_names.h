#pragma once

#include "rules/rule_set.h"
#include "syntax/syntax.h"

#include "llvm/ADT/StringSet.h"

namespace musaport {

/// The names that a tree declares, as far as they could be taken for the toolkit's.
struct OwnNames {
  llvm::StringSet<> declared;
  llvm::StringSet<> defined;
  /// Its data members that bear the name of something that the port renames.
  llvm::StringSet<> members;
  /// Those that a macro may turn into a string, so that a new name would show. The survey finds
  /// them.
  llvm::StringSet<> stringizedMembers;
  /// Whether it has a `namespace cuda` of its own, and what that declares.
  bool hasCudaNamespace = false;
  llvm::StringSet<> cudaMembers;
  bool includesLibcudacxx = false;

  void merge(const OwnNames &other);
  /// Whether its own `namespace cuda` has libcu++'s barriers, or names like theirs.
  [[nodiscard]] bool declaresCudaBarrier() const {
    return cudaMembers.contains("barrier") || cudaMembers.contains("device");
  }
  /// Whether `name`, which `pattern` matches, is the tree's.
  [[nodiscard]] bool claims(llvm::StringRef name, const Rule &pattern) const {
    return (pattern.status == Status::Unsupported ? defined : declared).contains(name);
  }
};

OwnNames findOwnNames(const Syntax &syntax, const RuleSet &rules);

/// With the cursor on `cuda`: whether this opens libcu++'s namespace, to add to `cuda::std`.
bool reopensLibcudacxx(const Cursor &at);

} // namespace musaport
