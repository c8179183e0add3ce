#pragma once

#include "guards/outline/flaws.h"
#include "index/index.h"

namespace musaport::guards {

/// Outlines the files whose code can depend on the card, in the order of their entries. Throws
/// UserError.
std::vector<std::unique_ptr<Outline>> outlineTree(const Survey &survey, const Index &index,
                                                  unsigned jobs);
std::unique_ptr<Outline> outlineFile(const SourceFile &file, const Index &index);

} // namespace musaport::guards
