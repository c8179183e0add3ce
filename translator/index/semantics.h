#pragma once

#include "base/plan.h"
#include "base/tree.h"
#include "clang_facts/facts.h"
#include "index/exact_graph.h"
#include "lex/token.h"
#include "rules/rule_set.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

#include <map>

namespace musaport {

/// What Clang saw in one file, over all the units that read it.
struct FileSemantics {
  /// Sorted by kind and place. Spans are in the view.
  std::vector<SemanticFact> facts;
  Depth depth = Depth::Tokens;
  /// A unit's source has here its first error, or why Clang stopped.
  std::string trouble;

  [[nodiscard]] llvm::ArrayRef<SemanticFact> all(SemanticFact::Kind kind) const;
  [[nodiscard]] llvm::ArrayRef<SemanticFact> at(SemanticFact::Kind kind, std::size_t offset) const {
    return within(kind, {offset, offset + 1});
  }
  /// Those that start in the span.
  [[nodiscard]] llvm::ArrayRef<SemanticFact> within(SemanticFact::Kind kind, Span span) const;
};

/// What the Clang pass has found in the whole tree.
class Semantics {
public:
  /// `knowsFlags` says that Clang has had the build's own macros.
  explicit Semantics(bool knowsFlags) : knowsFlags_(knowsFlags) {}

  /// The facts' files are paths of the tree. Files go by their indexes in it.
  void add(const Tree &tree, std::size_t unit, std::vector<SemanticFact> facts,
           std::string trouble);
  /// Call once, after the last add().
  void settle();

  [[nodiscard]] const FileSemantics &of(std::size_t file) const;
  [[nodiscard]] llvm::ArrayRef<ExactGraph> graphs() const { return graphs_; }
  /// Whether a name that has a rule means something of the user's. Where Clang did not see the
  /// token, as in a branch that is not compiled, it is looked up as Clang would have. `musa` is
  /// what the rule makes of it.
  [[nodiscard]] bool isOwn(std::size_t file, const Cursor &name, llvm::StringRef musa) const;

private:
  bool knowsFlags_;
  std::map<std::size_t, FileSemantics> files_;
  std::vector<ExactGraph> graphs_;
  /// The hashes of the facts so far, since each unit repeats those of its headers.
  llvm::DenseSet<std::uint64_t> seen_;
  llvm::StringSet<> members_;
  /// Names of the user's at file scope that no file uses as the toolkit's.
  llvm::StringSet<> onlyOwn_;
  /// Names that one token has both meanings of. Renaming all their uses keeps the program whole.
  llvm::StringSet<> entangled_;
};

/// Whether MUSA's reference lists `name` but not with these classes among its parameters.
bool lacksOverload(const RuleSet &rules, llvm::StringRef name, llvm::StringRef classes);

} // namespace musaport
