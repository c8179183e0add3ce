#pragma once

#include "analysis/outline/flaws.h"
#include "analysis/source_file.h"

namespace musaport::guards {

/// Whether the file uses the value of a guard's macro, or tests for MUSA.
bool hasGuards(const Syntax &syntax, const NameSet &names);

/// Outlines the files whose code can depend on the card, in the order of their entries. Throws
/// UserError.
std::vector<std::unique_ptr<Outline>> outlineTree(const Survey &survey, unsigned jobs);
std::unique_ptr<Outline> outlineFile(const SourceFile &file);

} // namespace musaport::guards
