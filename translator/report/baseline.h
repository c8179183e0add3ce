#pragma once

#include "report/assessment.h"

namespace musaport {

/// The findings of an earlier JSON report.
class Baseline {
public:
  /// Throws UserError, which names `file`.
  Baseline(llvm::StringRef text, const std::string &file);

  /// Marks the findings that it has. One that has grown more severe is new. One that has gone is
  /// fixed only if this run covered its file.
  Comparison compare(llvm::MutableArrayRef<AssessedFinding> findings,
                     llvm::function_ref<bool(const std::string &)> isCovered) const;

private:
  std::vector<PastFinding> findings_;
};

} // namespace musaport
