#pragma once

#include "kernels/code_map.h"

namespace musaport::kernels {

/// Groups causes into pieces of work, and orders those. The causes must outlive it.
class WorkList {
public:
  explicit WorkList(const Tree &tree) : tree_(tree) {}

  /// `causes` are all that the kernel reaches.
  void addKernel(const Kernel &kernel, llvm::ArrayRef<const Cause *> causes);
  /// Call it for every cause, after the kernels. `concern` holds if no kernel reaches it.
  void addCause(const Cause &cause, Concern concern);
  std::vector<WorkItem> finish() &&;

private:
  struct Group {
    WorkItem item;
    /// How many kernels reach the place to start at.
    std::size_t weight = 0;
  };

  Group &groupOf(const Cause &cause);
  /// Tests or Vendored if the file's path says so, or else `otherwise`.
  [[nodiscard]] Concern concernOfFile(std::size_t file, Concern otherwise) const;

  const Tree &tree_;
  std::map<std::pair<FindingId, std::string>, Group> groups_;
  /// For a cause that kernels reach: the first concern among them, and how many they are.
  llvm::DenseMap<const Cause *, std::pair<Concern, std::size_t>> reached_;
};

} // namespace musaport::kernels
