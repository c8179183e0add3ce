#pragma once

#include "lex/scanner.h"

#include <vector>

namespace musaport {

/// The places where C++ waits at barrier 0: each name such as `__syncthreads_count`, and each whole
/// call that synchronises a `thread_block` of cooperative groups, as far as the file shows the
/// type.
std::vector<Span> findBlockBarriers(const ScannedFile &file);

} // namespace musaport
