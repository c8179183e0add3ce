#pragma once

#include "base/plan.h"
#include "base/tree.h"
#include "clang_facts/facts.h"
#include "lex/token.h"
#include "rules/rule_set.h"

#include "llvm/ADT/StringSet.h"

#include <map>

namespace musaport {

/// What Clang saw in one file, over all the units that read it.
struct FileSemantics {
  /// Sorted by kind and place. Spans are in the view.
  std::vector<SemanticFact> facts;
  Depth depth = Depth::Tokens;
  /// For a unit's source: its first error, or why Clang stopped.
  std::string trouble;

  [[nodiscard]] llvm::ArrayRef<SemanticFact> all(SemanticFact::Kind kind) const;
  [[nodiscard]] llvm::ArrayRef<SemanticFact> at(SemanticFact::Kind kind, std::size_t offset) const;
};

/// What the semantic pass has found in the whole tree.
class Semantics {
public:
  void add(const Tree &tree, const Entry &unit, std::vector<SemanticFact> facts,
           std::string trouble);
  /// Call once, after the last add().
  void settle();

  [[nodiscard]] const FileSemantics &of(const Entry &entry) const;
  /// Whether a name that has a rule means something of the user's. Where Clang did not see the
  /// token, as in a branch that is not compiled, it is looked up as Clang would have.
  [[nodiscard]] bool isOwn(const Entry &entry, const Cursor &name) const;

private:
  std::map<const Entry *, FileSemantics> files_;
  llvm::StringSet<> members_;
  /// Names of the user's at file scope that no file uses as the toolkit's.
  llvm::StringSet<> onlyOwn_;
  /// Names that one token has both meanings of. Renaming all their uses keeps the program whole.
  llvm::StringSet<> entangled_;
};

/// Whether MUSA's reference lists `name` but not with these parameters of class type, in CUDA's
/// names.
bool lacksOverload(const RuleSet &rules, llvm::StringRef name, llvm::StringRef classes);

} // namespace musaport
