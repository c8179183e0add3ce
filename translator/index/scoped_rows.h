#pragma once

#include "index/source_file.h"

namespace musaport {

/// The row with `in=` that holds for the name at the cursor, or null.
const Rule *findScopedRow(const SourceFile &file, const Cursor &at);

} // namespace musaport
