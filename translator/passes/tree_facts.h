#pragma once

#include "base/tree.h"
#include "guards/guards.h"
#include "passes/file_summary.h"
#include "passes/macro_roles.h"
#include "passes/semantics.h"
#include "rules/rule_set.h"
#include "scan/declarations.h"

#include "llvm/ADT/StringSet.h"

#include <map>
#include <string>
#include <vector>

namespace musaport {

/// What becomes of a token that `##` joins to others.
struct PastedToken {
  /// One for each spelling that some use needs. None: no use was found. Several: a conflict.
  /// The value is a name that the use forms.
  std::map<std::string, std::string> wanted;
};

/// A name that exists only after pasting.
struct FormedName {
  std::size_t offset;
  std::string name;
};

struct PasteFacts {
  std::map<std::size_t, PastedToken> tokensByOffset;
  std::vector<FormedName> formedNames;
  /// Macro calls too large to follow.
  std::vector<FormedName> abandonedCalls;
};

/// The names that a tree declares, as far as they could be taken for the toolkit's.
struct OwnNames {
  llvm::StringSet<> declared;
  llvm::StringSet<> defined;
  /// Whether it has a `namespace cuda` of its own, and what that declares.
  bool hasCudaNamespace = false;
  llvm::StringSet<> cudaMembers;
  bool includesLibcudacxx = false;

  void merge(const OwnNames &other);
  /// Whether `name`, which `pattern` matches, is the tree's.
  [[nodiscard]] bool claims(llvm::StringRef name, const Rule &pattern) const {
    return (pattern.status == Status::Unsupported ? defined : declared).contains(name);
  }
};

/// What must be known about all files before any is planned.
struct TreeFacts {
  OwnNames own;
  MacroRoles macroRoles;
  /// These go by entry index.
  std::vector<FileSummary> files;
  std::vector<bool> isIncluded;
  /// Why a file is past the limits.
  std::map<std::size_t, std::string> refusals;
  std::map<std::size_t, PasteFacts> pastes;
  std::optional<Semantics> semantics;
  bool hasOwnHalf = false;
  bool hasGuards = false;
  std::map<std::size_t, guards::FileGuards> guards;
};

OwnNames findOwnNames(const ScannedFile &file, const RuleSet &rules);

/// With the cursor on `cuda`: whether this opens libcu++'s namespace, to add to `cuda::std`.
bool reopensLibcudacxx(const Cursor &at);

} // namespace musaport
