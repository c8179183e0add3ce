#pragma once

#include "rules/rule_set.h"
#include "syntax/syntax.h"

#include "llvm/ADT/StringSet.h"

namespace musaport {

/// How a tree uses the libraries whose names are judged by their context, such as PyTorch and
/// CUTLASS. One file's use often shows only in another: a header says `using namespace cute`.
struct LibraryUse {
  bool usesPyTorch = false;
  bool usesNvrtc = false;
  /// Whether it declares member functions `is_cuda()` or `cuda()` of its own.
  llvm::StringSet<> ownTensorMethods;
  /// What it declares inside a namespace whose members the rules list.
  llvm::StringSet<> addedMembers;
  InheritedNamespaces inherited;

  void merge(const LibraryUse &other);
};

LibraryUse findLibraryUse(const Syntax &syntax, const RuleSet &rules, bool isHeader);

/// Whether the name is the first part of a namespace that rules hold members of: `at`, `cute`.
bool isLibraryRoot(llvm::StringRef name, const RuleSet &rules);

} // namespace musaport
