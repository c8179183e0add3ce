#pragma once

#include "base/direction.h"
#include "rules/mapping_file.h"
#include "rules/rule_index.h"

#include "llvm/ADT/DenseSet.h"

#include <deque>
#include <mutex>
#include <string>
#include <vector>

namespace musaport {

/// The built-in tables with the user's rows laid over them. For the way back each row is reversed,
/// so that its `cuda` is the name to look for, and its `musa` the name to write.
class RuleSet {
public:
  explicit RuleSet(Direction direction = {}, bool hasBuiltins = true);
  RuleSet(const RuleSet &) = delete;
  RuleSet &operator=(const RuleSet &) = delete;

  /// Adds a table. Its rows replace earlier ones for the same CUDA name. Throws UserError.
  void overlay(std::string text, llvm::StringRef file);

  /// Adds a table of musify-text's. Its keys replace rows, but for those of guards.
  void addMapping(const Mapping &mapping);
  /// The entries of such tables that are no names or headers.
  [[nodiscard]] const Mapping &phrases() const { return phrases_; }
  [[nodiscard]] Direction direction() const { return direction_; }

  /// False only if no row or pattern is for this token, or starts with it. Most fail at once.
  template <typename Token>
  [[nodiscard]] bool mayKnow(const Token &name) const {
    return names_.mayKnow(name.text(), name.tag());
  }
  /// The row for an identifier or a qualified name.
  [[nodiscard]] const Rule *findName(llvm::StringRef name) const { return names_.find(name); }
  [[nodiscard]] const Rule *findHeader(llvm::StringRef path) const { return headers_.find(path); }
  /// The pattern that recognises a name without a row. The longest fixed prefix wins.
  [[nodiscard]] const Rule *matchName(llvm::StringRef name) const { return names_.match(name); }
  [[nodiscard]] const Rule *matchHeader(llvm::StringRef path) const { return headers_.match(path); }

  /// The row for a word in a string.
  [[nodiscard]] const Rule *matchString(llvm::StringRef word) const { return strings_.match(word); }
  /// The rows for members of the toolkit's structs.
  [[nodiscard]] llvm::ArrayRef<const Rule *> members() const { return members_; }

  /// Whether some row's CUDA name is `name::...`.
  [[nodiscard]] bool startsQualifiedName(llvm::StringRef name) const {
    return qualifiers_.contains(name);
  }
  /// Whether some row renames to `name`.
  [[nodiscard]] bool isMusaName(llvm::StringRef name) const;

  /// Every row in table order, replaced ones too.
  [[nodiscard]] const std::deque<Rule> &rows() const { return rows_; }

private:
  void add(llvm::ArrayRef<Rule> table);
  /// For rows from CUDA to MUSA.
  void addInDirection(const std::vector<Rule> &table);

  Direction direction_;
  Mapping phrases_;
  std::vector<Rule> guards_;
  std::deque<std::string> texts_;
  std::deque<Rule> rows_;
  RuleIndex names_;
  RuleIndex headers_;
  RuleIndex strings_;
  std::vector<const Rule *> members_;
  llvm::DenseSet<llvm::StringRef> qualifiers_;
  /// Few runs need them.
  mutable llvm::DenseSet<llvm::StringRef> musaNames_;
  mutable std::once_flag hasMusaNames_;
};

} // namespace musaport
