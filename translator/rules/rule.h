#pragma once

#include "base/use.h"
#include "rules/platform.h"

#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace musaport {

/// docs/rules.md says what each kind means to the translator and to the shim.
enum class RuleKind : std::uint8_t {
  Function,
  Type,
  Constant,
  Macro,
  Option,
  Arch,
  Version,
  Namespace,
  Framework,
  Header,
  Pattern,
  HeaderPattern,
  Member,
  String,
};

/// One row of a rule table. Its strings point into the table's text.
struct Rule {
  RuleKind kind = RuleKind::Function;
  Status status = Status::Unlisted;
  llvm::StringRef cuda;
  /// Empty where there is no counterpart.
  llvm::StringRef musa;
  llvm::StringRef evidence;
  llvm::StringRef advice;
  /// The table's name, such as "math" or "blas".
  llvm::StringRef family;
  /// What limits the advice, parted by commas: targets, "number" or "compared". Mostly empty.
  llvm::StringRef conditions;
  Platforms platforms;
  /// The namespaces of which the name must be a member, parted by commas. Mostly empty, for any.
  llvm::StringRef scopes;
  /// The library whose absence an unsupported row stands for. Mostly empty.
  llvm::StringRef library;

  [[nodiscard]] bool renames() const { return !musa.empty() && musa != cuda; }
  /// Such a row renames nothing, and is not found by its name.
  [[nodiscard]] bool isPattern() const { return kind >= RuleKind::Pattern; }
  [[nodiscard]] bool isAboutHeaders() const {
    return kind == RuleKind::Header || kind == RuleKind::HeaderPattern;
  }
  [[nodiscard]] bool hasCondition(llvm::StringRef condition) const;
  /// A macro whose value is on another scale under MUSA.
  [[nodiscard]] bool isGuard() const { return kind == RuleKind::Arch || kind == RuleKind::Version; }
};

llvm::StringRef spelling(RuleKind kind);

} // namespace musaport
