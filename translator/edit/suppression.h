#pragma once

#include "base/plan.h"
#include "base/source_text.h"

namespace musaport {

/// Drops the findings that `musaport-ignore` comments name, and reports those comments' mistakes.
/// docs/reports.md has the syntax.
void applySuppressionComments(const SourceText &source, const std::vector<Span> &comments,
                              FilePlan &plan);

} // namespace musaport
