#include "base/include_graph.h"

#include "llvm/ADT/SetVector.h"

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

IncludeGraph::Files IncludeGraph::includesOf(std::size_t file) const {
  Files included;
  for (const Edge edge : edgesFrom(forward_, file))
    included.push_back(edge.to);
  return included;
}

IncludeGraph::Files IncludeGraph::follow(llvm::ArrayRef<Edge> edges, const Files &files) {
  llvm::SetVector<std::size_t, Files> reached(files.begin(), files.end());
  for (std::size_t i = 0; i < reached.size(); ++i)
    for (const Edge edge : edgesFrom(edges, reached[i]))
      reached.insert(edge.to);
  Files sorted = reached.takeVector();
  std::ranges::sort(sorted);
  return sorted;
}

llvm::BitVector IncludeGraph::follow(llvm::ArrayRef<Edge> edges, llvm::BitVector files) {
  for (const std::size_t file : follow(edges, Files(files.set_bits_begin(), files.set_bits_end())))
    files.set(static_cast<unsigned>(file));
  return files;
}

} // namespace musaport
