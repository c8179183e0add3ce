#include "index/include_graph.h"

#include <algorithm>

namespace musaport {

IncludeGraph::IncludeGraph(std::vector<Edge> includes) : forward_(std::move(includes)) {
  backward_.reserve(forward_.size());
  for (const Edge edge : forward_)
    backward_.push_back({edge.to, edge.from});
  for (std::vector<Edge> *edges : {&forward_, &backward_})
    std::ranges::stable_sort(*edges, {}, &Edge::from);
}

llvm::ArrayRef<IncludeGraph::Edge> IncludeGraph::edgesFrom(llvm::ArrayRef<Edge> edges,
                                                           std::size_t file) {
  const auto found = std::ranges::equal_range(edges, file, {}, &Edge::from);
  return {found.begin(), found.end()};
}

std::vector<std::size_t> IncludeGraph::includesOf(std::size_t file) const {
  std::vector<std::size_t> included;
  for (const Edge edge : edgesFrom(forward_, file))
    included.push_back(edge.to);
  return included;
}

llvm::BitVector IncludeGraph::follow(llvm::ArrayRef<Edge> edges, llvm::BitVector files) {
  llvm::SmallVector<unsigned> pending(files.set_bits());
  while (!pending.empty()) {
    for (const Edge edge : edgesFrom(edges, pending.pop_back_val())) {
      if (!files.test(edge.to))
        pending.push_back(edge.to);
      files.set(edge.to);
    }
  }
  return files;
}

} // namespace musaport
