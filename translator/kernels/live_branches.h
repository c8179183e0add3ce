#pragma once

#include "analysis/tree_facts.h"

namespace musaport::kernels {

/// Which branches of a file's conditionals the target's device pass reads.
class LiveBranches {
public:
  explicit LiveBranches(const FileView &file);

  [[nodiscard]] bool isSkipped(std::size_t offset) const {
    return findSpan(skipped_, offset) != nullptr;
  }
  /// Whether the text counts only if the build defines some macro.
  [[nodiscard]] bool isOptional(std::size_t offset) const {
    return findSpan(optional_, offset) != nullptr;
  }

private:
  std::vector<Span> skipped_;
  std::vector<Span> optional_;
};

} // namespace musaport::kernels
