#pragma once

#include "rules/rule_set.h"
#include "syntax/syntax.h"

#include "llvm/ADT/StringSet.h"

namespace musaport {

/// How a tree uses the libraries whose names are judged by their context, such as PyTorch and
/// CUTLASS. One file's use often shows only in another: a header says `using namespace cute`.
struct LibraryUse {
  bool usesPyTorch = false;
  /// Whether it names PyTorch's CUDA back end or device, so that its port needs torch_musa.
  bool usesPyTorchsCard = false;
  bool usesStableAbi = false;
  bool usesNvrtc = false;
  /// Those of its names that the rules give a header or a macro of torch_musa's.
  llvm::StringSet<> frameworkNames;
  /// Whether it declares member functions `is_cuda()` or `cuda()` of its own.
  llvm::StringSet<> ownTensorMethods;
  /// What it declares inside a namespace whose members the rules list.
  llvm::StringSet<> addedMembers;
  /// Its namespaces and types that are named like a namespace of CUTLASS's, such as `arch`.
  llvm::StringSet<> lookalikeScopes;
  InheritedNamespaces inherited;

  void merge(const LibraryUse &other);
};

LibraryUse findLibraryUse(const Syntax &syntax, const RuleSet &rules, bool isHeader);

/// Whether the name is the first part of a namespace that rules hold members of: `at`, `cute`.
bool isLibraryRoot(llvm::StringRef name, const RuleSet &rules);

} // namespace musaport
