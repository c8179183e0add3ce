#pragma once

#include "index/source_file.h"
#include "ptx/lower.h"

namespace musaport {

/// False only if the file has no asm statement, under any name.
bool mayHaveAsm(const MacroRoles &roles, const FileSummary &file);
/// The file's PTX, with a refusal wherever the options or kept text forbid its lowering. The choice
/// of guards and the rewrite both go by this, so they agree on what stays.
std::vector<ptx::Lowering> findLowerings(const SourceFile &file);

} // namespace musaport
