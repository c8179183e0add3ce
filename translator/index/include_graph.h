#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/BitVector.h"

#include <cstdint>
#include <vector>

namespace musaport {

/// Which file includes which, in any branch. Files go by their indexes in the tree, and a set of
/// files has one bit for each. Every question takes time in proportion to the graph, so ask once
/// for all files, and not once for each.
class IncludeGraph {
public:
  struct Edge {
    std::uint32_t from;
    std::uint32_t to;
  };

  IncludeGraph() = default;
  explicit IncludeGraph(std::vector<Edge> includes);

  [[nodiscard]] std::vector<std::size_t> includesOf(std::size_t file) const;
  [[nodiscard]] std::size_t countIncluders(std::size_t file) const {
    return edgesFrom(backward_, file).size();
  }
  [[nodiscard]] bool isIncluded(std::size_t file) const {
    return !edgesFrom(backward_, file).empty();
  }
  /// These files, and all that they include, directly or not.
  [[nodiscard]] llvm::BitVector withIncludes(llvm::BitVector files) const {
    return follow(forward_, std::move(files));
  }
  /// These files, and all that include one of them, directly or not.
  [[nodiscard]] llvm::BitVector withIncluders(llvm::BitVector files) const {
    return follow(backward_, std::move(files));
  }
  /// These files, and all that may be compiled in one unit with one of them.
  [[nodiscard]] llvm::BitVector withUnitMates(llvm::BitVector files) const {
    return withIncludes(withIncluders(std::move(files)));
  }

private:
  static llvm::ArrayRef<Edge> edgesFrom(llvm::ArrayRef<Edge> edges, std::size_t file);
  static llvm::BitVector follow(llvm::ArrayRef<Edge> edges, llvm::BitVector files);

  /// Both are sorted by `from`.
  std::vector<Edge> forward_;
  std::vector<Edge> backward_;
};

} // namespace musaport
