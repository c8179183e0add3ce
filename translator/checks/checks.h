#pragma once

// A check looks for one kind of risk in a source, and reports it without changing anything. It is
// one function in a file of its own, which reads a FileView and writes to a FindingSink. Checks do
// not see each other's findings or the rewrites' edits. base/findings.def lists them.

#include "edit/finding_sink.h"

namespace musaport {

using Check = void(const FileView &file, FindingSink &findings);

#define MUSAPORT_FINDING(id, spelling, ...) __VA_OPT__(Check __VA_ARGS__;)
#include "base/findings.def"
#undef MUSAPORT_FINDING

/// Runs those that apply in the port's direction.
void runChecks(const FileView &file, FindingSink &findings);

/// Checks a file of another language, or an excluded one, which is copied as it is.
std::vector<Finding> checkCopiedFile(const Survey &survey, const Entry &entry);

} // namespace musaport
