#pragma once

#include "analysis/guards/outline.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace musaport::guards {

/// Holds only guards that are their own leaders.
using GuardSet = llvm::DenseSet<const Guard *>;

/// The guards that are NVIDIA's only, so that they read 0 under mcc. The search tries thousands of
/// selections, so each is a few changes to a shared set, and is cheap to copy.
class Selection {
public:
  Selection() = default;
  /// `base` must not change while this is in use.
  explicit Selection(const GuardSet &base) : base_(&base) {}

  [[nodiscard]] bool contains(const Guard *guard) const {
    return guard != nullptr && (base_ != nullptr && base_->contains(guard->leader())) !=
                                   flipped_.contains(guard->leader());
  }
  void flip(const Guard &guard) {
    if (!flipped_.erase(guard.leader()))
      flipped_.insert(guard.leader());
  }
  [[nodiscard]] Selection with(const Guard &guard) const {
    Selection more = *this;
    if (!contains(&guard))
      more.flip(guard);
    return more;
  }
  /// Makes its changes in the set that it is based on.
  void commitTo(GuardSet &base) const {
    for (const Guard *guard : flipped_)
      if (!base.erase(guard))
        base.insert(guard);
  }

private:
  const GuardSet *base_ = nullptr;
  llvm::SmallPtrSet<const Guard *, 4> flipped_;
};

} // namespace musaport::guards
