#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/BitVector.h"

#include <cstdint>
#include <vector>

namespace musaport {

/// Which file includes which. Files go by their indexes in the tree. A question about a set of
/// bits takes time in proportion to the tree, so ask it once for all files. One about a list takes
/// time in proportion to its answer, which is sorted.
class IncludeGraph {
public:
  struct Edge {
    std::uint32_t from;
    std::uint32_t to;
  };

  using Files = std::vector<std::size_t>;

  IncludeGraph() = default;
  explicit IncludeGraph(std::vector<Edge> includes);

  [[nodiscard]] Files includesOf(std::size_t file) const;
  [[nodiscard]] std::size_t countIncluders(std::size_t file) const {
    return edgesFrom(backward_, file).size();
  }
  [[nodiscard]] bool isIncluded(std::size_t file) const {
    return !edgesFrom(backward_, file).empty();
  }
  /// These files, and all that they include, directly or not.
  template <typename Set>
  [[nodiscard]] Set withIncludes(const Set &files) const {
    return follow(forward_, files);
  }
  /// These files, and all that include one of them, directly or not.
  template <typename Set>
  [[nodiscard]] Set withIncluders(const Set &files) const {
    return follow(backward_, files);
  }
  /// These files, and all that may be compiled in one unit with one of them.
  template <typename Set>
  [[nodiscard]] Set withUnitMates(const Set &files) const {
    return withIncludes(withIncluders(files));
  }

private:
  static llvm::ArrayRef<Edge> edgesFrom(llvm::ArrayRef<Edge> edges, std::size_t file);
  static llvm::BitVector follow(llvm::ArrayRef<Edge> edges, llvm::BitVector files);
  static Files follow(llvm::ArrayRef<Edge> edges, const Files &files);

  /// Both are sorted by `from`.
  std::vector<Edge> forward_;
  std::vector<Edge> backward_;
};

} // namespace musaport
