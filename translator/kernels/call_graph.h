#pragma once

#include "kernels/code_map.h"

#include "llvm/ADT/DenseSet.h"

namespace musaport::kernels {

/// Ties the uses in a tree's maps to the definitions that they can mean. Any thread may ask it.
class CallGraph {
public:
  using Definitions = llvm::SmallVector<const Definition *, 4>;

  /// The maps are in the order of their files, and must not change afterwards.
  CallGraph(const std::vector<CodeMap> &maps, const Tree &tree);

  /// Null for a file that has no map.
  [[nodiscard]] const CodeMap *mapOf(std::size_t file) const { return maps_.lookup(file); }

  /// The files that may be compiled in one unit with a file, and what their device code reaches.
  class Unit {
  public:
    Unit(const CallGraph &graph, std::size_t file);

    [[nodiscard]] bool holds(std::size_t file) const {
      return std::ranges::binary_search(files_, file);
    }
    /// What a definition leads to in one step. Some may lie in other units. It lasts as long as the
    /// unit does.
    llvm::ArrayRef<const Definition *> stepsFrom(const Definition &from);

  private:
    [[nodiscard]] Definitions within(llvm::ArrayRef<const Definition *> all) const;
    [[nodiscard]] Definitions meaningsOf(const Use &use, const Definition &from) const;
    [[nodiscard]] Definitions handedTo(const Definition &kernel) const;

    const CallGraph &graph_;
    std::vector<std::size_t> files_;
    std::map<const Definition *, Definitions> steps_;
  };

  /// All that host code may use, going by names alone. It does not go on into kernels.
  [[nodiscard]] llvm::DenseSet<const Definition *> reachedByHostCode() const;

private:
  using Index = llvm::DenseMap<Key, Definitions>;

  static llvm::ArrayRef<const Definition *> find(const Index &index, Key key);

  const Tree &tree_;
  llvm::DenseMap<std::size_t, const CodeMap *> maps_;
  llvm::DenseMap<std::size_t, std::vector<std::size_t>> includers_;
  /// These lists are all in the order of the files.
  std::vector<const Definition *> all_;
  Index byName_;
  /// Only for the names of templates and macros, through which a type can get to a kernel.
  Index users_;
  /// What a call of a value may run: the function objects and functions that can be handed to a
  /// kernel.
  std::vector<const Definition *> callables_;
  llvm::DenseSet<Key> valueNames_;
};

} // namespace musaport::kernels
