#pragma once

#include "guards/outline/flaws.h"
#include "index/source_file.h"

namespace musaport::guards {

/// Outlines the files whose code can depend on the card, in the order of their entries. Throws
/// UserError.
std::vector<std::unique_ptr<Outline>> outlineTree(const Survey &survey, unsigned jobs);
std::unique_ptr<Outline> outlineFile(const SourceFile &file);

} // namespace musaport::guards
