#pragma once

#include "base/finding.h"

namespace musaport {

/// An id's section of docs/findings.md.
struct FindingDocs {
  llvm::StringRef markdown;

  /// Its first paragraph, on one line.
  [[nodiscard]] std::string summary() const;
  /// What follows "Remedy:", on one line and without links.
  [[nodiscard]] std::string remedy() const;
  /// Without Markdown's links and fences.
  [[nodiscard]] std::string plain() const;
};

FindingDocs docsOf(FindingId id);

} // namespace musaport
