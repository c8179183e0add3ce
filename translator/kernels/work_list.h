#pragma once

#include "kernels/reach.h"

#include "llvm/ADT/MapVector.h"

namespace musaport::kernels {

/// Groups causes into pieces of work, which the report then orders. The causes must outlive it.
class WorkList {
public:
  explicit WorkList(const Tree &tree) : tree_(tree) {}

  /// The causes that a batch of kernels reaches, each with those of the batch that do.
  using Reached = llvm::MapVector<const Cause *, KernelSet>;
  void addKernels(llvm::ArrayRef<Kernel> batch, const Reached &causes);
  [[nodiscard]] bool isReached(const Cause &cause) const { return reached_.contains(&cause); }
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
  /// What is known of a cause that kernels reach.
  struct Reachers {
    Group *group = nullptr;
    /// The first concern among those kernels.
    Concern concern = Concern::Vendored;
    std::size_t count = 0;
  };
  llvm::DenseMap<const Cause *, Reachers> reached_;
};

} // namespace musaport::kernels
