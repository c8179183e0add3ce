#pragma once

// The index says what a tree defines, and what each definition uses. Tokens fill it, since a port
// must read every branch: each source is reduced to a CodeMap (code_map.h). Tokens do not show
// types, so a use leads to every definition that it could mean. Where Clang has parsed a unit, its
// ExactGraph (exact_graph.h) has the real edges. A UseGraph (use_graph.h) joins the two.

#include "index/code_map.h"

#include "llvm/ADT/DenseSet.h"

namespace musaport {

/// The maps of a tree's sources, with their definitions by name. Any thread may ask it.
class Index {
public:
  using Definitions = llvm::SmallVector<const Definition *, 4>;

  /// The maps are in the order of their files.
  Index(std::vector<CodeMap> maps, const Tree &tree);
  Index(const Index &) = delete;
  Index &operator=(const Index &) = delete;

  [[nodiscard]] const Tree &tree() const { return tree_; }
  /// Null for a file that has no map.
  [[nodiscard]] const CodeMap *mapOf(std::size_t file) const { return byFile_.lookup(file); }
  /// The includes in the branches that the maps hold.
  [[nodiscard]] const IncludeGraph &includes() const { return includes_; }

  // These lists are all in the order of the files.
  [[nodiscard]] llvm::ArrayRef<const Definition *> all() const { return all_; }
  [[nodiscard]] llvm::ArrayRef<const Definition *> definitionsOf(Key name) const {
    return find(byName_, name);
  }
  [[nodiscard]] llvm::ArrayRef<const Definition *> usersOf(Key name) const {
    return find(users_, name);
  }
  /// The definitions that may paste this name together.
  [[nodiscard]] Definitions pastersOf(llvm::StringRef name) const;
  /// What a call of a value may run: the function objects and functions that can be handed to a
  /// kernel.
  [[nodiscard]] llvm::ArrayRef<const Definition *> callables() const { return callables_; }

  /// Keeps those of a list that stand in some files, which are sorted.
  static Definitions within(llvm::ArrayRef<std::size_t> files,
                            llvm::ArrayRef<const Definition *> list);

  /// Whether a data member or a variable at file scope, which may hold a function, has the name.
  [[nodiscard]] bool namesValue(Key name) const { return valueNames_.contains(name); }
  /// Whether a template or a macro has the name, through which a type can get to a kernel.
  [[nodiscard]] bool namesGeneric(Key name) const { return generic_.contains(name); }

  /// The definitions whose uses may mean different things in different units.
  [[nodiscard]] llvm::DenseSet<const Definition *> findUnitDependent() const;
  /// All that host code may use, going by names alone. It does not go on into kernels.
  [[nodiscard]] llvm::DenseSet<const Definition *> reachedByHostCode() const;

private:
  using ByName = llvm::DenseMap<Key, Definitions>;

  static llvm::ArrayRef<const Definition *> find(const ByName &table, Key key);

  const Tree &tree_;
  std::vector<CodeMap> maps_;
  llvm::DenseMap<std::size_t, const CodeMap *> byFile_;
  IncludeGraph includes_;
  std::vector<const Definition *> all_;
  ByName byName_;
  /// Only for the names that the tree defines.
  ByName users_;
  std::vector<const Definition *> pasters_;
  std::vector<const Definition *> callables_;
  llvm::DenseSet<Key> valueNames_;
  llvm::DenseSet<Key> generic_;
};

/// The sources that may share a unit with device code, or with one of `others`. In a tree with many
/// back ends, that leaves out most.
IncludeGraph::Files findSourcesNearDeviceCode(const Survey &survey,
                                              llvm::ArrayRef<std::size_t> others);

/// Indexes all branches of some sources, which are in order. Throws UserError.
std::unique_ptr<Index> indexAllBranches(const Survey &survey, llvm::ArrayRef<std::size_t> files,
                                        unsigned jobs);

} // namespace musaport
