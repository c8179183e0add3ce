#pragma once

// All that musaport knows of single names is data, in the tables of rules/ at the top of the
// project. A Rule (rule.h) says what a CUDA name or header becomes, and how sure that is. A
// Property (property.h) says anything else about a name. A RuleSet holds both, with the user's own
// lines laid over the built-in ones. docs/rules.md has the format.

#include "base/direction.h"
#include "rules/mapping_file.h"
#include "rules/rule_index.h"
#include "rules/rule_parser.h"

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
  /// Without `hasBuiltins` it renames nothing, but still has the built-in properties.
  explicit RuleSet(Direction direction = {}, bool hasBuiltins = true, Target target = defaultTarget,
                   bool renamesCutlass = true);
  RuleSet(const RuleSet &) = delete;
  RuleSet &operator=(const RuleSet &) = delete;

  /// Adds a table. Its rows replace earlier ones for the same CUDA name. Throws UserError.
  void overlay(std::string text, llvm::StringRef file);

  /// Adds a table of musify-text's. Its keys replace rows, but for those of guards.
  void addMapping(const Mapping &mapping);
  /// The entries of such tables that are no names or headers.
  [[nodiscard]] const Mapping &phrases() const { return phrases_; }
  [[nodiscard]] Direction direction() const { return direction_; }
  [[nodiscard]] Version sdk() const { return platform_.sdk; }
  [[nodiscard]] Version torchMusa() const { return platform_.torchMusa; }
  /// The CUDA release that the SDK stands for, where code or a build file asks for CUDA's version.
  [[nodiscard]] Version cudaVersion() const;

  /// False only if no row or pattern is for this token, or starts with it. Most fail at once.
  template <typename Token>
  [[nodiscard]] bool mayKnow(const Token &name) const {
    return names_.mayKnow(name.text(), name.tag());
  }
  /// The row for an identifier or a qualified name.
  [[nodiscard]] const Rule *findName(llvm::StringRef name) const { return names_.find(name); }
  [[nodiscard]] const Rule *findHeader(llvm::StringRef path) const { return headers_.find(path); }
  /// The rows that hold for `name` only as a member of some namespace. The latest is first.
  [[nodiscard]] llvm::SmallVector<const Rule *, 2> findScopedName(llvm::StringRef name) const;
  /// The pattern that recognises a name without a row. The longest fixed prefix wins.
  [[nodiscard]] const Rule *matchName(llvm::StringRef name) const { return names_.match(name); }
  [[nodiscard]] const Rule *matchHeader(llvm::StringRef path) const { return headers_.match(path); }

  /// The row for a word in a string.
  [[nodiscard]] const Rule *matchString(llvm::StringRef word) const { return strings_.match(word); }
  /// The rows for members of the toolkit's structs.
  [[nodiscard]] std::vector<const Rule *> members() const;

  /// Whether some row's CUDA name is `name::...`.
  [[nodiscard]] bool startsQualifiedName(llvm::StringRef name) const {
    return qualifiers_.contains(name);
  }
  /// Whether `name` is a part of a namespace that an `in=` or a `members` line names.
  [[nodiscard]] bool isScopePart(llvm::StringRef name) const { return scopeParts_.contains(name); }
  /// Whether `members` lines say what the MUSA twin of this namespace has.
  [[nodiscard]] bool listsMembersOf(llvm::StringRef scope) const {
    return membersOf_.contains(scope);
  }
  [[nodiscard]] bool hasUsersMembers() const { return hasUsersMembers_; }
  [[nodiscard]] bool hasMember(llvm::StringRef scope, llvm::StringRef name) const;
  /// Whether a `declares` or `needs-macro` line has this name.
  [[nodiscard]] bool isDeclaredByFramework(llvm::StringRef name) const {
    return frameworkNames_.contains(name);
  }
  /// Whether some row renames to `name`.
  [[nodiscard]] bool isMusaName(llvm::StringRef name) const;

  /// Every row in table order, replaced ones too.
  [[nodiscard]] const std::deque<Rule> &rows() const { return rows_; }

  /// The last line of this kind for the name, or null.
  [[nodiscard]] const Property *findProperty(PropertyKind kind, llvm::StringRef name) const;
  /// That line for each name that has one, in the order of the names.
  [[nodiscard]] std::vector<const Property *> properties(PropertyKind kind) const;
  [[nodiscard]] const NameList &list(ListId id) const {
    return lists_.at(static_cast<std::size_t>(id));
  }

private:
  void addProperties(const RuleTable &table);
  void addMembers(const Property &line);
  void addScopeParts(llvm::StringRef scopes);
  void add(llvm::ArrayRef<Rule> table);
  /// Takes rows from CUDA to MUSA, and turns them round on the way back.
  void addInDirection(const std::vector<Rule> &table);

  Direction direction_;
  Platform platform_;
  Mapping phrases_;
  std::vector<Rule> guards_;
  std::deque<std::string> texts_;
  std::deque<Rule> rows_;
  RuleIndex names_{platform_};
  RuleIndex headers_{platform_};
  RuleIndex strings_{platform_};
  std::vector<const Rule *> members_;
  llvm::StringMap<std::vector<const Rule *>> scoped_;
  std::array<llvm::StringMap<llvm::SmallVector<Property, 1>>, propertyKindNames.size()> properties_;
  std::array<NameList, listNames.size()> lists_;
  llvm::DenseSet<llvm::StringRef> qualifiers_;
  llvm::DenseSet<llvm::StringRef> scopeParts_;
  llvm::DenseSet<llvm::StringRef> frameworkNames_;
  /// The lines as they are written, since few runs read them.
  llvm::StringMap<std::vector<llvm::StringRef>> membersOf_;
  bool hasUsersMembers_ = false;
  /// Few runs need them.
  mutable llvm::DenseSet<llvm::StringRef> musaNames_;
  mutable std::once_flag hasMusaNames_;
};

} // namespace musaport
