#pragma once

#include "base/finding.h"

namespace musaport {

/// An id's section of docs/findings.md.
struct FindingDocs {
  llvm::StringRef markdown;

  /// Its first paragraph, on one line.
  [[nodiscard]] std::string summary() const;
  /// Without Markdown's links and fences.
  [[nodiscard]] std::string plain() const;
};

FindingDocs docsOf(FindingId id);

} // namespace musaport
