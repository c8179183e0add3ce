#pragma once

#include "index/use_graph.h"
#include "kernels/causes.h"

#include <bitset>

namespace musaport::kernels {

/// Some kernels of one batch, a bit for each.
using KernelSet = std::bitset<512>;

/// Answers questions about all nodes of a graph at once, so that kernels share the work on what
/// they all use.
class Reach {
public:
  using Id = UseGraph::Id;
  using Causes = llvm::SmallVector<const Cause *, 0>;

  /// `causes` are those that each node holds itself.
  Reach(const UseGraph &graph, std::vector<Causes> causes);

  /// The first step on a shortest way to the worst cause that a node reaches.
  struct Way {
    /// Null if it reaches none.
    const Cause *cause = nullptr;
    /// The node itself, if it holds the cause.
    Id next = 0;
  };
  /// What is certain counts as worse than what depends on the build.
  static unsigned rankOf(const Cause *cause);
  /// The ways of all nodes, through only those that `isOpen`.
  [[nodiscard]] std::vector<Way>
  findWays(llvm::function_ref<bool(const UseGraph::Node &)> isOpen) const;

  /// The nodes that reach one for which `is` holds, or are one.
  [[nodiscard]] llvm::BitVector findAncestors(llvm::function_ref<bool(Id)> is) const;

  /// Takes the roots of each kernel of a batch, and calls `visit` for each file and each node with
  /// causes that any reaches, with those that do.
  void spread(llvm::ArrayRef<std::vector<Id>> roots,
              llvm::function_ref<void(Id, const KernelSet &)> visit) const;

  [[nodiscard]] llvm::ArrayRef<const Cause *> causesOf(Id node) const { return causes_[node]; }

private:
  const std::deque<UseGraph::Node> &nodes_;
  std::vector<Causes> causes_;
  std::vector<std::vector<Id>> users_;
  /// The nodes that reach each other are one component, which uses only those before it.
  std::vector<std::vector<Id>> components_;
  std::vector<Id> componentOf_;
  /// The nodes that lead to a cause or a file.
  llvm::BitVector matters_;
};

} // namespace musaport::kernels
