#pragma once

#include "rewrite/rewrites.h"

namespace musaport {

/// Ports the text of a string literal of `holder` as a CUDA source, with what is known of the tree.
/// The support headers that it needs are written into it. Throws LimitError.
FilePlan planEmbeddedCode(const TreeFacts &facts, const Entry &holder, const std::string &text);

/// In a tree that uses NVRTC, ports the kernels that a source's literals hold.
void portKernelStrings(const FileView &file, Draft &draft);

} // namespace musaport
